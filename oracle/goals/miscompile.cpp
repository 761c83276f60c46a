// The oracle `reference`: the device differs from the reference, as it did.

#include "oracle/evidence/doubts.h"
#include "oracle/evidence/stage.h"
#include "oracle/evidence/suspects.h"
#include "oracle/goals/kinds.h"

namespace cureduce {
namespace {

void aimAtFailure(Start& start, const OracleContext& context, const Assessment* original) {
  Goal& goal = start.goal;
  start.original.compile = original->build.compile;
  if (original->verdict == Verdict::CompilerCrash)
    return crashGoal.measure(start, context, original);

  if (!original->failure) {
    // The device was not run, or differs only in what the fault itself has spoilt.
    const bool stopped = original->analysis.outcome.execution.end != End::Finished;
    if (original->verdict != Verdict::Undefined || !(stopped || original->excused))
      nothingToReduce(whyNoFailure(*original, start.original.source));
    start.notes.emplace_back("the failure comes from the kernel's own fault, so that is reduced");
    return findingGoal.measure(start, context, original);
  }

  goal.failure = *original->failure;
  if (goal.failure.isSuspect) {
    goal.stage = Stage::Unknown;
    goal.launches = std::min<double>(4 / goal.failure.rate(), goal.failure.launches);
    start.notes.emplace_back("the difference is unexplained so far, and the search prefers any "
                             "candidate that is a witness");
    return;
  }
  goal.stage = original->stage;
  goal.debugRule = original->isConfirmed();
  if (original->verdict == Verdict::Unsupported)
    start.notes.push_back("this is no miscompile yet, and the verdict will be the result's: " +
                          original->reason);
  if (!goal.debugRule && goal.findings.empty())
    start.notes.emplace_back("NVIDIA's debug build does not give the reference's result for the "
                             "original, so it is not asked about candidates either");
  goal.launches = start.original.oracle.runs.value_or(4);
  if (goal.failure.rate() < 1) {
    Trial trial(context.tools, start.original, context.maxSteps, context.sampling);
    tryAnotherOrder(trial);
    measureRate(goal, trial, original->compilation.module);
  }
}

/// The original's first fault may be repaired, but must not turn into one that the user never had.
bool changesFault(const CandidateCheck& check) {
  const Goal& goal = check.goal;
  bool isAtSite = false;
  for (const Finding& finding : check.trial.reference().findings)
    if (sitesOf({finding}, check.trial.kernelCase().source).front() == goal.findings.front()) {
      if (causeOf(finding) == goal.cause)
        return false;
      isAtSite = true;
    }
  return isAtSite;
}

CandidateVerdict keepsFailure(CandidateCheck& check) {
  using enum CandidateVerdict;
  if (!check.goal.findings.empty() && changesFault(check))
    return check.refuse(Undefined, "its fault has another cause");
  const Goal& goal = check.goal;
  Trial& trial = check.trial;
  const Compilation compilation = check.compile(goal.device);
  if (compilation.status == Compilation::Status::Crashed)
    return check.refuse(Broke, "NVIDIA's compiler: " + compilation.crash);
  if (compilation.status == Compilation::Status::Rejected)
    return check.refuse(Invalid, "NVIDIA's compiler refuses it");
  if (check.addsWarning(compilation.log))
    return Undefined;

  const Runs runs = trial.run(compilation.module, goal.device, goal.launches);
  RunComparison comparison = failureOf(trial, runs);
  if (goal.failure.isSuspect && comparison.passed() && comparison.excused)
    comparison.failure = suspectIn(trial, runs);
  if (comparison.noAnswer)
    return check.refuse(*comparison.noAnswer);
  if (comparison.finishesInAnotherOrder &&
      (!*comparison.finishesInAnotherOrder || !comparison.failure || check.addsFlaw()))
    return check.refuse(Unconfirmed, "it depends on the order of threads, or on addresses");
  if (!check.showsFailure(comparison))
    return Passes;
  // A fault that has only moved to the other order is not repaired.
  check.assessment.size.findings = check.flaws();
  // A suspect counts as one more flaw, so the search never goes back from a witness to a suspect.
  if (comparison.failure->isSuspect) {
    ++check.assessment.size.findings;
    return Kept;
  }
  if (goal.stage != Stage::Unknown && stageOf(trial, compilation.module, goal.device) != goal.stage)
    return check.refuse(Passes, "it fails in another stage");
  // The original's own faults may have been what set the debug build against the reference.
  const bool repaired = goal.hasFlaws() && check.flaws() == 0;
  if ((goal.debugRule || repaired || goal.failure.isSuspect) &&
      !consultDebugBuild(trial, {check.context.toolkit, trial.kernelCase().compile}, goal.failure,
                         goal.device, goal.launches)
           .confirms())
    return check.refuse(Unconfirmed, "the debug build differs from the reference too");
  return Kept;
}

} // namespace

const GoalKind miscompileGoal{aimAtFailure, keepsFailure};

} // namespace cureduce
