// Replaces an expression by the one value that it had: as a literal, or as a new argument, which
// the compiler cannot fold.

#include "transforms/guided/guided.h"
#include "transforms/guided/leftovers.h"
#include "transforms/guided/observed.h"
#include "transforms/guided/parameters.h"

namespace cureduce::transforms::guided {
namespace {

using namespace clang;

/// An expression that is much of the source most likely holds the fault, which a value would hide.
constexpr std::size_t largestShare = 5;

/// Outer before inner. `minTokens` is the size from which a replacement is worth a compile.
std::vector<const Expr*> fixedExpressions(const Subject& subject, std::size_t minTokens) {
  const Syntax& syntax = subject.syntax;
  const std::size_t maxTokens = syntax.tokens().size() / largestShare;
  std::vector<const Expr*> found;
  for (const Expr* expression : syntax.expressions()) {
    const std::size_t tokens = syntax.tokensIn(syntax.rangeOf(*expression)).size();
    if (tokens >= minTokens && tokens <= maxTokens && !isa<ParenExpr>(expression) &&
        hasOneValue(subject, *expression))
      found.push_back(expression);
  }
  return found;
}

} // namespace

Edits useObservedValue(const Subject& subject) {
  Edits edits;
  for (const Expr* expression : fixedExpressions(subject, 2))
    if (const std::optional<Code> literal = observedLiteral(subject, *expression))
      edits.push_back(editOf(replaceExpression(subject.syntax, *expression, *literal)));
  return edits;
}

Edits passAsArgument(const Subject& subject) {
  // One for all the edits, so that no two of them give the same name.
  NewParameters parameters(subject, tokensLeft(subject, {}));
  Edits edits;
  for (const Expr* expression : fixedExpressions(subject, 6)) {
    if (!isInKernel(subject, *expression))
      continue;
    const std::string name = parameters.add(observedType(subject, *expression), "a",
                                            observedArgument(subject, *expression));
    edits.push_back(editOf(replaceExpression(subject.syntax, *expression, {{name}})));
    parameters.moveTo(edits.back());
  }
  return edits;
}

} // namespace cureduce::transforms::guided
