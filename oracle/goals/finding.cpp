// The oracle `undefined`: the reference reports the original's first finding, with the same cause,
// and no new one. The cause is what the finding says of it, and the repair that cures it. A race
// that is left after its right barrier was deleted has the same two lines, but needs another cure.

#include "oracle/evidence/cures.h"
#include "oracle/goals/kinds.h"

namespace cureduce {
namespace {

/// The first repair of a finding that cures it, among those with this `change` where one is given.
std::optional<std::string> cureOf(const RepairTrial& trial, const Finding& finding,
                                  const std::optional<std::string>& change) {
  std::size_t runs = 0;
  for (const Repair& repair : trial.repairsOf(finding))
    if (change.value_or(repair.change) == repair.change && ++runs <= trial.affordableRuns() &&
        trial.cure(finding, std::array{&repair.edit}))
      return repair.change;
  return std::nullopt;
}

void aimAtFinding(Start& start, const OracleContext& context, const Assessment* original) {
  const std::vector<Finding>& findings = original->findings();
  if (findings.empty())
    nothingToReduce(original->verdict == Verdict::Unsupported
                        ? whyNoFailure(*original, start.original.source)
                        : "the reference finds no fault in the kernel");
  const Finding* notAllowed = firstNotAllowed(findings, start.original.oracle);
  const Finding& fault = notAllowed ? *notAllowed : findings.front();
  const emulator::Outcome& reference = original->analysis.outcome;
  Goal& goal = start.goal;
  goal.kind = Oracle::Kind::Undefined;
  std::swap(goal.findings.front(), goal.findings[&fault - findings.data()]);
  goal.cause = causeOf(fault);
  goal.cure = cureOf({context, start.original, reference}, fault, std::nullopt);
  goal.end = reference.execution.end;
}

CandidateVerdict keepsFinding(CandidateCheck& check) {
  const Goal& goal = check.goal;
  const Case& candidate = check.trial.kernelCase();
  const emulator::Outcome& reference = check.trial.reference();
  const auto fault = std::ranges::find_if(reference.findings, [&](const Finding& finding) {
    return sitesOf({finding}, candidate.source).front() == goal.findings.front() &&
           causeOf(finding) == goal.cause;
  });
  if (fault == reference.findings.end())
    return CandidateVerdict::Passes;
  check.assessment.size.findings = check.flaws() - 1;
  const End end = reference.execution.end;
  if (end == End::StepLimit || end == End::Unsupported)
    return CandidateVerdict::Unsupported;
  // Other warnings may be about the fault itself, once that is a constant.
  const bool declaresNothing =
      suspiciousWarnings(check.trial.analysis().warnings, "").contains("missing-declarations") &&
      !goal.warnings.contains("missing-declarations");
  if (check.addsFlaw() || declaresNothing || (end != End::Finished && end != goal.end))
    return CandidateVerdict::Undefined;
  if (goal.cure && !cureOf({check.context, candidate, reference}, *fault, goal.cure))
    return check.refuse(CandidateVerdict::Passes, "the original's cure does not cure it");
  return CandidateVerdict::Kept;
}

} // namespace

const GoalKind findingGoal{aimAtFinding, keepsFinding};

} // namespace cureduce
