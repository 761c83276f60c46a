// The oracle `differential`: two builds disagree on the device.

#include "oracle/evidence/printed_text.h"
#include "oracle/goals/kinds.h"

namespace cureduce {
namespace {

struct Disagreement {
  /// Of the build that fails.
  Compilation compilation;
  RunComparison comparison;
};

/// From now on the trial holds devices against the build that is expected to be right. Nothing
/// fails where a build does not compile, or the right one does not finish.
Disagreement runBothBuilds(Trial& trial, const Toolkit& toolkit, const Goal& goal) {
  Build failing{toolkit, trial.kernelCase().compile};
  Build right = otherBuild(failing, trial.kernelCase().oracle);
  if (goal.otherBuildFails)
    std::swap(failing, right);

  const Compilation rightOne = trial.compile(right, goal.device);
  const Compilation failingOne = trial.compile(failing, goal.device);
  if (rightOne.status != Compilation::Status::Compiled ||
      failingOne.status != Compilation::Status::Compiled)
    return {};
  Runs expected = trial.run(rightOne.module, goal.device);
  if (!expected)
    return {.comparison = compareRuns(trial, expected)};
  if (expected->front().execution.end != End::Finished || (goal.checked && !tryAnotherOrder(trial)))
    return {};
  // Only the reference knows where each call's text ends, so it must vouch for the right build's.
  emulator::Outcome& reference = trial.reference();
  if (const auto printed = comparePrinted(reference, expected->front().execution);
      !goal.checked || !printed || printed->evidence)
    reference.printing = {.extraMarks = emulator::Undefined};
  reference.execution.buffers = std::move(expected->front().execution.buffers);
  return {failingOne, compareRuns(trial, trial.run(failingOne.module, goal.device, goal.launches))};
}

void aimAtDifference(Start& start, const OracleContext& context, const Assessment* original) {
  requireReference(original, start.original.source);
  Goal& goal = start.goal;
  const bool otherFailedFirst =
      original != nullptr && (original->build.compile.flags != start.original.compile.flags ||
                              original->build.toolkit.nvrtcLibrary != context.toolkit.nvrtcLibrary);
  for (const bool otherFails : {otherFailedFirst, !otherFailedFirst}) {
    goal.otherBuildFails = otherFails;
    goal.launches = start.original.oracle.runs.value_or(200);
    Trial trial(context.tools, start.original,
                goal.checked ? std::optional(context.maxSteps) : std::nullopt);
    const auto [compilation, comparison] = runBothBuilds(trial, context.toolkit, goal);
    if (comparison.noAnswer)
      comparison.noAnswer->raise();
    if (comparison.failure) {
      goal.failure = *comparison.failure;
      goal.warnings.merge(suspiciousWarnings(trial.analysis().warnings, compilation.log));
      return measureRate(goal, trial, compilation.module);
    }
  }
  nothingToReduce(fmt::format("the two builds do not disagree on the {}", nameOf(context.device)));
}

CandidateVerdict keepsDifference(CandidateCheck& check) {
  check.assessment.compiled = true;
  const auto [compilation, comparison] =
      runBothBuilds(check.trial, check.context.toolkit, check.goal);
  if (comparison.noAnswer)
    return check.refuse(*comparison.noAnswer);
  if (!check.showsFailure(comparison))
    return CandidateVerdict::Passes;
  return check.addsFlaw() || check.addsWarning(compilation.log) ? CandidateVerdict::Undefined
                                                                : CandidateVerdict::Kept;
}

void assessDifference(Assessment& result, Trial& trial, const Goal& goal) {
  result.failure = runBothBuilds(trial, result.build.toolkit, goal).comparison.failure;
  if (goal.otherBuildFails)
    result.build = otherBuild(result.build, trial.kernelCase().oracle);
}

} // namespace

const GoalKind differentialGoal{aimAtDifference, keepsDifference, assessDifference};

} // namespace cureduce
