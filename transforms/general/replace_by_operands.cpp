// Replaces an expression by one of its operands, a call by one of its arguments, and a cast by
// what it converts. Where an operand has an unsuitable type, its own operands are tried.

#include "transforms/general/places.h"
#include "transforms/rewrite/conversions.h"
#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/literals.h"
#include "transforms/syntax/culprit.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

void collectOperands(const Syntax& syntax, const Expr& place, const Stmt& node,
                     std::vector<const Expr*>& operands) {
  for (const Stmt* child : syntax.childrenOf(node)) {
    const auto* operand = dyn_cast<Expr>(child);
    if (!operand || isa<LambdaExpr>(operand))
      continue;
    if (!isa<ParenExpr>(operand) && fitInto(syntax, place, *operand))
      operands.push_back(operand);
    else
      collectOperands(syntax, place, *operand, operands);
  }
}

/// A number that stands beside something else is seldom what matters.
bool isWorthKeeping(const Expr& place, const Expr& operand) {
  return !isLiteral(operand) || isa<ConditionalOperator>(place);
}

bool hadSameValue(const Subject& subject, const Expr& place, const Expr& operand) {
  const ObservedValue* whole = valueOf(subject, place);
  const ObservedValue* part = valueOf(subject, operand);
  return whole && part && whole->bits == part->bits;
}

/// Those that had the value of the whole succeed far more often, so they are a transform apart.
Edits operandsWith(const Subject& subject, bool sameValue) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const Expr* place : valuePlaces(syntax)) {
    std::vector<const Expr*> operands;
    collectOperands(syntax, *place, *place, operands);
    for (const Expr* operand : operands) {
      if (!isWorthKeeping(*place, *operand) || hadSameValue(subject, *place, *operand) != sameValue)
        continue;
      Edit edit = editOf(replaceExpression(syntax, *place, *fitInto(syntax, *place, *operand)));
      if (savesTokens(syntax, edit))
        edits.push_back(std::move(edit));
    }
  }
  return edits;
}

/// Where the value is not used, only an operand that does something can stand in.
void proposeEffects(const Subject& subject, const Expr& statement, Edits& edits) {
  const Syntax& syntax = subject.syntax;
  for (const Stmt* child : syntax.childrenOf(statement))
    if (const auto* operand = dyn_cast<Expr>(child);
        operand && !isa<InitListExpr>(operand) && hasSideEffects(syntax, *operand))
      edits.push_back(editOf(replaceExpression(syntax, statement, codeOf(syntax, *operand))));
}

} // namespace

Edits dropIdleOperations(const Subject& subject) { return operandsWith(subject, true); }

Edits replaceByOperands(const Subject& subject) {
  Edits edits = operandsWith(subject, false);
  for (const Expr* expression : subject.syntax.expressions())
    if (isDiscarded(subject.syntax, *expression) && !isa<ParenExpr>(expression))
      proposeEffects(subject, *expression, edits);
  return edits;
}

} // namespace cureduce::transforms::general
