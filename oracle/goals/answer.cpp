// A wrong answer: the reference and the user's `expected_command` still disagree on smaller inputs.

#include "oracle/goals/kinds.h"

namespace cureduce {
namespace {

void aimAtAnswer(Start& start, const OracleContext&, const Assessment*) {
  if (start.original.oracle.expectedCommand.empty())
    nothingToReduce("the kernel does not give the answer in `expected`, and files cannot follow "
                    "smaller inputs. Give an `expected_command`, or ask `cureduce explain`");
  start.goal.launch = start.original.launch;
}

CandidateVerdict disagreesWithAnswer(CandidateCheck& check) {
  const WrongAnswer& original = *check.goal.wrongAnswer;
  // With too few threads, any kernel leaves elements unwritten.
  if (original.hasUntouched && check.trial.kernelCase().launch != check.goal.launch)
    return check.refuse(CandidateVerdict::Unconfirmed,
                        "fewer threads may be why elements are unwritten");
  const Answer<AnswerComparison> comparison = compareWithAnswer(check.trial);
  if (!comparison)
    return check.refuse(comparison.why());
  const std::optional<WrongAnswer>& wrong = (*comparison).wrong;
  if (!wrong || wrong->first.element.buffer != original.first.element.buffer)
    return CandidateVerdict::Passes;
  if (wrong->hasUntouched && !original.hasUntouched)
    return check.refuse(CandidateVerdict::Unconfirmed,
                        "an element is wrong only as it is unwritten");
  check.assessment.wrongElement = wrong->first.element;
  return CandidateVerdict::Kept;
}

} // namespace

const GoalKind answerGoal{aimAtAnswer, disagreesWithAnswer};

} // namespace cureduce
