// Closes in on the place where device and reference part, as a user would: by storing an earlier
// value in place of the output, or by passing a value in so that what computed it can go.

#include "transforms/guided/cut_plans.h"

#include <cmath>

namespace cureduce::transforms::guided {
namespace {

/// Each costs a compile, and they all fail once the case is about as small as cuts can make it.
constexpr std::size_t maxEdits = 8;
constexpr std::size_t tokensPerEdit = 40;
/// A cut saves at least one token in so many. Smaller ones are cheaper in chunks, in later phases.
constexpr std::size_t leastGainIn = 10;

struct Choice {
  Plan plan;
  Estimate estimate;
};

/// The tokens of statements, in any of which the compiler's fault may lie.
llvm::BitVector suspectsAmong(const llvm::BitVector& tokens, const Parts& parts) {
  llvm::BitVector suspects = tokens;
  for (const unsigned offset : tokens.set_bits())
    suspects[offset] = parts.at(offset) != functionPart;
  return suspects;
}

/// The chance that it keeps the fault, as the number of suspects that it keeps, times the number
/// of halvings that it is worth.
double promiseOf(const Choice& choice, llvm::BitVector suspects, std::size_t tokens) {
  suspects &= choice.estimate.left;
  return suspects.count() *
         std::log(static_cast<double>(tokens) / static_cast<double>(choice.estimate.tokens));
}

/// A plan is tried only if those before it failed, so what they kept is no longer suspect.
std::vector<Plan> bestOf(std::vector<Choice> choices, const llvm::BitVector& allSuspects,
                         std::size_t tokens) {
  std::vector<Plan> best;
  llvm::BitVector suspects = allSuspects;
  while (best.size() < std::min(maxEdits, tokens / tokensPerEdit) && !choices.empty()) {
    const auto promise = [&](const Choice& choice) { return promiseOf(choice, suspects, tokens); };
    const auto next = std::ranges::max_element(choices, {}, promise);
    if (promise(*next) <= 0 && suspects != allSuspects) {
      suspects = allSuspects;
      continue;
    }
    suspects.reset(next->estimate.left);
    best.push_back(std::move(next->plan));
    choices.erase(next);
  }
  return best;
}

} // namespace

Edits bisectValues(const Subject& subject) {
  const std::optional<Narrower> narrower = Narrower::afterSlicing(subject);
  const std::optional<Estimate> whole = narrower ? narrower->estimate({}) : std::nullopt;
  if (!whole)
    return {};
  const llvm::BitVector suspects = suspectsAmong(whole->left, narrower->parts());
  std::vector<Choice> choices;
  for (Plan& plan : cutPlans(subject, *narrower, suspects))
    if (std::optional<Estimate> estimate = narrower->estimate(plan);
        estimate && estimate->tokens + whole->tokens / leastGainIn < whole->tokens)
      choices.push_back({std::move(plan), std::move(*estimate)});
  return narrower->editsFor(bestOf(std::move(choices), suspects, whole->tokens));
}

} // namespace cureduce::transforms::guided
