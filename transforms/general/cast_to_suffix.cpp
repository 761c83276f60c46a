// Lets a literal's suffix do the work of a cast beside it: `(unsigned)a > 5` to `a > 5u`.

#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/literals.h"

namespace cureduce::transforms::general {

using namespace clang;

Edits castsToSuffixes(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  const ASTContext& ast = syntax.ast();
  Edits edits;
  for (const BinaryOperator* operation : syntax.all<BinaryOperator>()) {
    // Only these bring both operands to one type.
    if (!operation->isComparisonOp() && !operation->isAdditiveOp() &&
        !operation->isMultiplicativeOp() && !operation->isBitwiseOp())
      continue;
    const Expr* left = operation->getLHS()->IgnoreParenImpCasts();
    const Expr* right = operation->getRHS()->IgnoreParenImpCasts();
    const auto* literal = dyn_cast<IntegerLiteral>(isa<IntegerLiteral>(left) ? left : right);
    const auto* conversion = dyn_cast<ExplicitCastExpr>(literal == left ? right : left);
    const Expr* value = conversion ? syntax.written(conversion->getSubExpr()) : nullptr;
    const QualType common = operation->getLHS()->getType();
    if (!literal || !value || !common->isIntegerType() ||
        !ast.hasSameUnqualifiedType(conversion->getType(), common) ||
        !value->getType()->isIntegerType() || ast.getIntegerTypeOrder(value->getType(), common) > 0)
      continue;
    if (const auto suffixed = literalOf(syntax, common, literal->getValue().getZExtValue()))
      edits.push_back({{replaceExpression(syntax, *conversion, codeOf(syntax, *value)),
                        replaceExpression(syntax, *literal, *suffixed)}});
  }
  return edits;
}

} // namespace cureduce::transforms::general
