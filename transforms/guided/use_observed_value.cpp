// Replaces an expression by the one value that it had: as a literal, or in a form that the compiler
// cannot fold, such as a new argument.

#include "transforms/guided/leftovers.h"
#include "transforms/guided/observed.h"
#include "transforms/guided/parameters.h"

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

/// The pointer parameter whose first element is the wrong one, if that starts as an integer zero.
const ParmVarDecl* zeroedOutputOf(const Subject& subject) {
  const std::optional<WrongElement>& wrong = subject.observations.wrongElement;
  const auto& arguments = subject.kernelCase.arguments;
  const auto argument = wrong ? arguments.find(wrong->buffer) : arguments.end();
  if (argument == arguments.end() || argument->second != Value{Elements{.count = 1}})
    return nullptr;
  for (const ParmVarDecl* parameter : subject.syntax.kernel().parameters())
    if (parameter->getName() == wrong->buffer && parameter->getType()->isPointerType() &&
        parameter->getType()->getPointeeType()->isIntegerType())
      return parameter;
  return nullptr;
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

Edits readZeroFromOutput(const Subject& subject) {
  const ParmVarDecl* output = zeroedOutputOf(subject);
  Edits edits;
  if (output == nullptr)
    return edits;
  for (const Expr* expression : fixedExpressions(subject, 3))
    if (isInKernel(subject, *expression) && valueOf(subject, *expression)->bits == 0 &&
        observedType(subject, *expression)->isIntegerType())
      edits.push_back(editOf(replaceExpression(
          subject.syntax, *expression, {{"*" + output->getNameAsString()}, Precedence::Unary})));
  return edits;
}

} // namespace cureduce::transforms::guided
