// Shortens `a = a + b` and `a = b + f(a)` to `a += b`, and `a += 1` to `++a`. Turns `a += b` into
// `a = b`.

#include "transforms/rewrite/literals.h"
#include "transforms/syntax/uses.h"
#include "transforms/transform.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

std::optional<Code> asCompound(const Syntax& syntax, const BinaryOperator& assignment) {
  const auto* value = dyn_cast<BinaryOperator>(assignment.getRHS()->IgnoreParenImpCasts());
  if (!value || !(value->isMultiplicativeOp() || value->isAdditiveOp() || value->isShiftOp() ||
                  value->isBitwiseOp()))
    return std::nullopt;
  const Range target = syntax.rangeOf(*assignment.getLHS());
  const auto isTarget = [&](const Stmt* node) {
    return spelledAlike(syntax, target, syntax.rangeOf(*node));
  };
  const auto updateBy = [&](BinaryOperatorKind operation, const Expr& operand) {
    return Code{join(target, fmt::format(" {}= ", BinaryOperator::getOpcodeStr(operation).str()),
                     asOperand(codeOf(syntax, operand), Precedence::Assignment)),
                Precedence::Assignment};
  };
  if (isTarget(value->getLHS()))
    return updateBy(value->getOpcode(), *value->getRHS());
  if (!assignment.getType()->isArithmeticType() ||
      !value->getLHS()->getType()->isArithmeticType() ||
      (!value->isAdditiveOp() && !value->isBitwiseOp() && value->getOpcode() != BO_Mul) ||
      (value->isBitwiseOp() && !assignment.getType()->isIntegerType()) ||
      std::ranges::none_of(nodesIn(syntax, *value->getRHS()), isTarget))
    return std::nullopt;
  return updateBy(value->isAdditiveOp() ? BO_Add : value->getOpcode(), *value->getLHS());
}

std::optional<Code> asStep(const Syntax& syntax, const BinaryOperator& assignment) {
  const bool adds = assignment.getOpcode() == BO_AddAssign;
  if ((!adds && assignment.getOpcode() != BO_SubAssign) || assignment.getType()->isBooleanType() ||
      constantOf(syntax, *assignment.getRHS()) != 1U || !isDiscarded(syntax, assignment))
    return std::nullopt;
  return Code{join(adds ? "++" : "--", syntax.rangeOf(*assignment.getLHS())), Precedence::Unary};
}

std::optional<Code> simplified(const Syntax& syntax, const BinaryOperator& assignment) {
  if (!assignment.isCompoundAssignmentOp())
    return asCompound(syntax, assignment);
  if (std::optional<Code> step = asStep(syntax, assignment))
    return step;
  // A loop whose step no longer adds would not end.
  if (!assignment.getType()->isArithmeticType() || !syntax.isStatement(assignment))
    return std::nullopt;
  return binary(codeOf(syntax, *assignment.getLHS()), BO_Assign,
                codeOf(syntax, *assignment.getRHS()));
}

} // namespace

Edits simplifyAssignments(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const BinaryOperator* operation : syntax.all<BinaryOperator>())
    if (operation->isAssignmentOp() && !isInAssembly(syntax, *operation))
      if (const std::optional<Code> code = simplified(syntax, *operation))
        edits.push_back(editOf(replaceExpression(syntax, *operation, *code)));
  return edits;
}

} // namespace cureduce::transforms::general
