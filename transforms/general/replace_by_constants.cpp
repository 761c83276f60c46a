// Replaces an expression by zero, or a divisor by one.

#include "transforms/general/places.h"
#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/literals.h"
#include "transforms/syntax/navigation.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

bool isDivisor(const Syntax& syntax, const Expr& place) {
  const Expr& outer = withParentheses(syntax, place);
  const auto* operation = dyn_cast_or_null<BinaryOperator>(syntax.parentOf(outer));
  return operation && syntax.written(operation->getRHS()) == &outer &&
         llvm::is_contained({BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign}, operation->getOpcode());
}

/// Zero as an operand mostly does what dropping the operation does, and as a condition what
/// dropping a branch does. Other transforms propose those.
bool isCoveredElsewhere(const Syntax& syntax, const Expr& place) {
  const Stmt* parent = syntax.parentOf(withParentheses(syntax, place));
  if (const auto* operation = dyn_cast_or_null<BinaryOperator>(parent))
    return !operation->isComparisonOp() && !operation->isAssignmentOp() &&
           !isDivisor(syntax, place);
  return parent && (isa<IfStmt, SwitchStmt, UnaryOperator, ExplicitCastExpr, MemberExpr>(parent) ||
                    loopBodyOf(*parent));
}

/// No compiler gets the store of a constant wrong.
bool isStoredLast(const Syntax& syntax, const Expr& place) {
  const Stmt* store = syntax.parentOf(withParentheses(syntax, place));
  return isa_and_nonnull<BinaryOperator>(store) &&
         syntax.parentOf(*store) == syntax.kernel().getBody() &&
         statementsAfter(syntax, *store).empty();
}

} // namespace

Edits replaceByConstants(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const Expr* place : valuePlaces(syntax)) {
    if (isStoredLast(syntax, *place) || place->getType()->isPointerType() ||
        isCoveredElsewhere(syntax, *place))
      continue;
    const std::optional<Code> constant =
        isDivisor(syntax, *place) ? Code{{"1"}} : zeroFor(syntax, *place);
    if (!constant)
      continue;
    if (Edit edit = editOf(replaceExpression(syntax, *place, *constant)); savesTokens(syntax, edit))
      edits.push_back(std::move(edit));
  }
  return edits;
}

} // namespace cureduce::transforms::general
