// How the result that a launch had in the program stands to the reference's.
#pragma once

#include "oracle/trial/trial.h"
#include "workers/loading.h"

namespace cureduce::capture {

struct LaunchAssessment {
  /// From the launch that is least worth keeping to the one that is most.
  enum class Level { NotJudged, Sampled, Agrees, Excused, Findings, Wrong };

  Level level = Level::Agrees;
  /// Why it was not judged, what differs, or its findings in full.
  std::string detail;
};

/// Only a result with the reference's very bytes agrees. Where marks excuse a difference and the
/// look `isStrict`, the case gets the whole assessment of `check`, which may find a bug behind
/// them. So does a fault on a GPU whose processes share their faults.
LaunchAssessment assessLaunch(Workers& workers, const Choices& choices, Trial& trial,
                              const Execution& result, bool sharesFaults, bool isStrict);

/// Where the trial is a sample in which nothing is wrong: what the GPU can tell about the rest of
/// the launch, if there is something to tell.
std::optional<LaunchAssessment> assessOtherBlocks(Workers& workers, const Choices& choices,
                                                  const Trial& trial, const Execution& result);

} // namespace cureduce::capture
