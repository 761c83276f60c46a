// Gives undefined arithmetic a meaning: computes in the unsigned type, masks the count of a shift,
// or keeps a divisor from zero.

#include "transforms/repairs/sites.h"
#include "transforms/rewrite/edits.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::repairs {
namespace {

using namespace clang;

/// `left operation right` in `type`. With `target`, the result is stored there.
struct Operation {
  BinaryOperatorKind kind;
  Code left;
  Code right;
  QualType type;
  const Expr* target = nullptr;
};

std::optional<Operation> operationOf(const Syntax& syntax, const Expr& expression) {
  if (const auto* pair = dyn_cast<BinaryOperator>(&expression)) {
    Operation operation{pair->getOpcode(), codeOf(syntax, *pair->getLHS()),
                        codeOf(syntax, *pair->getRHS()), pair->getType()};
    if (const auto* update = dyn_cast<CompoundAssignOperator>(pair)) {
      operation.kind = BinaryOperator::getOpForCompoundAssignment(operation.kind);
      operation.type = update->getComputationResultType();
      operation.target = update->getLHS();
    }
    return operation;
  }
  const auto* single = dyn_cast<UnaryOperator>(&expression);
  if (single && single->getOpcode() == UO_Minus)
    return Operation{BO_Sub, {join("0")}, codeOf(syntax, *single->getSubExpr()), single->getType()};
  if (single && single->isIncrementDecrementOp() &&
      (single->isPrefix() || isDiscarded(syntax, *single)))
    return Operation{single->isIncrementOp() ? BO_Add : BO_Sub,
                     codeOf(syntax, *single->getSubExpr()),
                     {join("1")},
                     single->getType(),
                     single->getSubExpr()};
  return std::nullopt;
}

std::optional<Code> definedForm(const Syntax& syntax, Operation operation, FindingKind finding) {
  const QualType type = operation.type;
  if (type.isNull() || !type->isIntegerType() ||
      (operation.target && hasSideEffects(syntax, *operation.target)))
    return std::nullopt;
  const bool divides = operation.kind == BO_Div || operation.kind == BO_Rem;
  bool wraps = false;
  if (finding == FindingKind::Shift && BinaryOperator::isShiftOp(operation.kind)) {
    operation.right =
        binary(operation.right, BO_And, {join(std::to_string(syntax.ast().getIntWidth(type) - 1))});
    wraps = operation.kind == BO_Shl && type->isSignedIntegerType();
  } else if (finding == FindingKind::DivideByZero && divides) {
    operation.right = binary(operation.right, BO_Add, prefixed("!", operation.right));
  } else if (finding == FindingKind::SignedOverflow && type->isSignedIntegerType() &&
             (BinaryOperator::isAdditiveOp(operation.kind) ||
              BinaryOperator::isMultiplicativeOp(operation.kind))) {
    wraps = true;
  } else {
    return std::nullopt;
  }
  if (wraps)
    operation.left =
        castTo(syntax, syntax.ast().getCorrespondingUnsignedType(type), operation.left);
  const Code result = binary(operation.left, operation.kind, operation.right);
  if (operation.target)
    return binary(codeOf(syntax, *operation.target), BO_Assign, result);
  return wraps ? castTo(syntax, type, result) : result;
}

} // namespace

Edits repairArithmetic(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const Finding& finding : findingsOf(
           subject, {FindingKind::SignedOverflow, FindingKind::Shift, FindingKind::DivideByZero}))
    for (const Expr* expression : expressionsAt(subject, finding.location)) {
      const std::optional<Operation> operation = operationOf(syntax, *expression);
      const auto code = operation ? definedForm(syntax, *operation, finding.kind) : std::nullopt;
      if (!code)
        continue;
      addOnce(edits, editOf(replaceExpression(syntax, *expression, *code)));
      // A column names one operator.
      if (finding.location.column > 0)
        break;
    }
  return edits;
}

} // namespace cureduce::transforms::repairs
