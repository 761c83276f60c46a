// The oracle `undefined`: the reference reports the original's first finding, and no new one.

#include "oracle/goals/kinds.h"

namespace cureduce {
namespace {

void aimAtFinding(Start& start, const OracleContext&, const Assessment* original) {
  const std::vector<Finding>& findings = original->findings();
  if (findings.empty())
    nothingToReduce(original->verdict == Verdict::Unsupported
                        ? whyNoFailure(*original, start.original.source)
                        : "the reference finds no fault in the kernel");
  Goal& goal = start.goal;
  goal.kind = Oracle::Kind::Undefined;
  if (const Finding* fault = firstNotAllowed(findings, start.original.oracle))
    std::swap(goal.findings.front(), goal.findings[fault - findings.data()]);
}

CandidateVerdict keepsFinding(CandidateCheck& check) {
  const emulator::Outcome& reference = check.trial.reference();
  if (std::ranges::count(sitesOf(reference.findings, check.trial.kernelCase().source),
                         check.goal.findings.front()) == 0)
    return CandidateVerdict::Passes;
  check.assessment.size.findings = check.flaws() - 1;
  if (reference.execution.end == End::StepLimit || reference.execution.end == End::Unsupported)
    return CandidateVerdict::Unsupported;
  // Other warnings may be about the fault itself, once that is a constant.
  const bool declaresNothing =
      suspiciousWarnings(check.trial.analysis().warnings, "").contains("missing-declarations") &&
      !check.goal.warnings.contains("missing-declarations");
  return check.addsFlaw() || declaresNothing ? CandidateVerdict::Undefined : CandidateVerdict::Kept;
}

} // namespace

const GoalKind findingGoal{aimAtFinding, keepsFinding};

} // namespace cureduce
