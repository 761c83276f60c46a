// What each kind of oracle asks of the original, of a candidate and of the result. Each kind has a
// file in this folder.
#pragma once

#include "oracle/goals/judge.h"

namespace cureduce {

/// One candidate on its way to a verdict.
struct CandidateCheck {
  const OracleContext& context;
  const Goal& goal;
  Trial& trial;
  CandidateAssessment& assessment;

  CandidateVerdict refuse(CandidateVerdict verdict, std::string reason);
  CandidateVerdict refuse(const NoAnswer& why);
  Compilation compile(Device device);
  /// Its findings and blind spots.
  std::size_t flaws() const;
  /// Both give the assessment their reason.
  bool addsFlaw();
  bool addsWarning(std::string_view nvidiaLog);
  /// Whether the device fails as the original did, and as often.
  bool showsFailure(const RunComparison& comparison);
};

struct GoalKind {
  /// Completes the goal. `original` is null where the reference is not asked.
  void (*measure)(Start& start, const OracleContext& context, const Assessment* original);
  /// For a candidate that has passed the checks that all kinds share.
  CandidateVerdict (*judge)(CandidateCheck& check);
  /// Adds what the oracle sees of a result without the reference; may be null.
  void (*assessUnchecked)(Assessment& result, Trial& trial, const Goal& goal) = nullptr;
};

extern const GoalKind miscompileGoal, differentialGoal, crashGoal, scriptGoal, findingGoal,
    answerGoal;

const GoalKind& kindOf(const Goal& goal);

[[noreturn]] void nothingToReduce(std::string_view why);
std::string whyNoFailure(const Assessment& assessment, const Source& source);
/// For the kinds that ask the reference only whether a candidate is well defined.
void requireReference(const Assessment* original, const Source& source);
/// Finds how many launches a candidate needs, for a failure that comes and goes.
void measureRate(Goal& goal, const Trial& trial, const Module& module);

} // namespace cureduce
