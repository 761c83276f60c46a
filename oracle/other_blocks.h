// What the GPU can tell about the blocks of a launch that the reference has not run.
#pragma once

#include "oracle/assessment.h"

namespace cureduce {

struct OtherBlocks {
  /// One that the reference should run too.
  std::optional<std::uint64_t> suspect;
  /// What was seen, as a sentence.
  std::string account;
  /// Whether that is too much to call the launch right without a look at the suspect.
  bool isAlarming = false;
};

/// `own` is the result of the whole launch with this build, of which the trial has run a sample.
OtherBlocks compareOtherBlocks(const Trial& trial, const Build& build, const Execution& own);

/// `sample` is the assessment of a trial that is partial.
OtherBlocks lookAtOtherBlocks(const Trial& trial, const Assessment& sample);

} // namespace cureduce
