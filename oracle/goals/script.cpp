// The oracle `script`: the user's command exits 0 in a folder that holds the candidate.

#include "oracle/goals/kinds.h"

namespace cureduce {
namespace {

constexpr unsigned defaultScriptSeconds = 300;

void aimAtScript(Start& start, const OracleContext&, const Assessment* original) {
  requireReference(original, start.original.source);
}

CandidateVerdict satisfiesScript(CandidateCheck& check) {
  const Case& candidate = check.trial.kernelCase();
  Answer<CommandResult> result = check.context.tools.runScript(
      filesOf(candidate, check.trial.analysis().signature), candidate.oracle.command,
      std::ceil(candidate.oracle.timeoutSeconds.value_or(defaultScriptSeconds)));
  if (!result)
    return check.refuse(result.why());
  if (result->status != 0)
    return check.refuse(CandidateVerdict::Passes,
                        fmt::format("the command exits with {}: {}", result->status,
                                    llvm::StringRef(result->output).take_back(300).trim().str()));
  if (!check.goal.checked)
    return CandidateVerdict::Kept;
  if (!tryAnotherOrder(check.trial) || check.addsFlaw())
    return CandidateVerdict::Unconfirmed;
  // The command may be comparing outputs, so it must not come to rest on an address or an order.
  return (marksIn(check.trial.reference()) & ~check.goal.marks) != 0
             ? check.refuse(CandidateVerdict::Unconfirmed,
                            "an output now depends on addresses or order")
             : CandidateVerdict::Kept;
}

} // namespace

const GoalKind scriptGoal{aimAtScript, satisfiesScript};

} // namespace cureduce
