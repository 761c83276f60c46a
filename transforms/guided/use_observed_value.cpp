// Replaces an expression by the one value that it had: as a literal, or in a form that the compiler
// cannot fold, such as a new argument.

#include "transforms/guided/leftovers.h"
#include "transforms/guided/observed.h"
#include "transforms/guided/parameters.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::guided {
namespace {

using namespace clang;

/// An expression that is much of the source most likely holds the fault, which a value would hide.
constexpr std::size_t largestShare = 5;
/// A comma, a type and a name.
constexpr std::size_t tokensOfAParameter = 3;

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

/// The kernel's expressions that are spelled alike and had the same value, outer before inner.
std::vector<std::vector<const Expr*>> copiesIn(const Subject& subject) {
  std::vector<std::vector<const Expr*>> groups;
  std::map<std::pair<std::string_view, std::uint64_t>, std::size_t> indices;
  for (const Expr* expression : fixedExpressions(subject, 3)) {
    if (!isInKernel(subject, *expression))
      continue;
    const auto [entry, isNew] =
        indices.try_emplace({subject.syntax.text(subject.syntax.rangeOf(*expression)),
                             valueOf(subject, *expression)->bits},
                            groups.size());
    (isNew ? groups.emplace_back() : groups[entry->second]).push_back(expression);
  }
  return groups;
}

} // namespace

Edits useObservedValue(const Subject& subject) {
  Edits edits;
  for (const Expr* expression : fixedExpressions(subject, 2))
    if (const std::optional<Code> literal = observedLiteral(subject, *expression))
      edits.push_back(editOf(replaceExpression(subject.syntax, *expression, *literal)));
  return edits;
}

Edits foldParameters(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const ParmVarDecl* parameter : syntax.kernel().parameters()) {
    Edit edit;
    const auto fold = [&](const Expr* use) {
      const std::optional<Code> literal = hasOneValue(subject, *use) && !isInAssembly(syntax, *use)
                                              ? observedLiteral(subject, *use)
                                              : std::nullopt;
      if (literal)
        edit.replacements.push_back(replaceExpression(syntax, *use, *literal));
      return literal.has_value();
    };
    if (!parameter->getType()->isArithmeticType() || !isOnlyRead(syntax, *parameter) ||
        syntax.usesOf(*parameter).empty() || !llvm::all_of(syntax.usesOf(*parameter), fold))
      continue;
    removeLeftovers(subject, edit);
    edits.push_back(std::move(edit));
  }
  return edits;
}

Edits passAsArgument(const Subject& subject) {
  // One for all the edits, so that no two of them give the same name.
  NewParameters parameters(subject, tokensLeft(subject, {}));
  Edits edits;
  for (const std::vector<const Expr*>& copies : copiesIn(subject)) {
    const Expr& first = *copies.front();
    const std::size_t tokens = subject.syntax.tokensIn(subject.syntax.rangeOf(first)).size();
    if (copies.size() * (tokens - 1) <= tokensOfAParameter)
      continue;
    const std::string name =
        parameters.add(observedType(subject, first), "a", observedArgument(subject, first));
    Edit& edit = edits.emplace_back();
    for (const Expr* copy : copies)
      edit.replacements.push_back(replaceExpression(subject.syntax, *copy, {{name}}));
    parameters.moveTo(edit);
  }
  return edits;
}

} // namespace cureduce::transforms::guided
