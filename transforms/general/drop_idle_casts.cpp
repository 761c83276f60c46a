// Drops all casts that change nothing, or only do what their context does anyway. The compiled
// code stays the same, so one edit does it.

#include "transforms/rewrite/conversions.h"
#include "transforms/rewrite/edits.h"
#include "transforms/syntax/navigation.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

/// The type that the context converts to, whatever type it is given; null where there is none.
QualType forcedTypeAt(const Syntax& syntax, const Expr& outer) {
  if (const auto* conversion = dyn_cast_or_null<ExplicitCastExpr>(syntax.parentOf(outer)))
    return conversion->getType();
  return isConvertedAnyway(syntax, outer) && !isa<ArraySubscriptExpr>(syntax.parentOf(outer))
             ? syntax.converted(outer).getType()
             : QualType();
}

/// Without a cast, Clang warns of a constant that loses bits, also in a branch of `?:`.
bool cutsConstant(const ASTContext& ast, const Expr& value, QualType to) {
  const Expr& inner = *value.IgnoreParenImpCasts();
  if (const auto* choice = dyn_cast<ConditionalOperator>(&inner))
    return cutsConstant(ast, *choice->getTrueExpr(), to) ||
           cutsConstant(ast, *choice->getFalseExpr(), to);
  Expr::EvalResult result;
  if (inner.isValueDependent() || !inner.EvaluateAsInt(result, ast, Expr::SE_AllowSideEffects))
    return false;
  const llvm::APSInt& number = result.Val.getInt();
  const unsigned width = ast.getIntWidth(to);
  return number.getBitWidth() > width &&
         !llvm::APSInt::isSameValue(number,
                                    llvm::APSInt(number.trunc(width), to->isUnsignedIntegerType()));
}

bool isIdle(const Syntax& syntax, const ExplicitCastExpr& conversion) {
  const ASTContext& ast = syntax.ast();
  const QualType to = conversion.getType();
  const QualType from = writtenTypeOf(syntax, *conversion.getSubExpr());
  if (to->isDependentType() || conversion.isGLValue() || !to->isScalarType())
    return false;
  if (ast.hasSameUnqualifiedType(to, from))
    return true;
  if (!to->isBuiltinType() || !from->isBuiltinType() || !to->isIntegerType() ||
      !from->isIntegerType() || to->isBooleanType())
    return false;

  const Expr& outer = withParentheses(syntax, conversion);
  const QualType forced = forcedTypeAt(syntax, outer);
  if (!forced.isNull() && forced->isIntegerType() && !forced->isBooleanType())
    return ast.getIntWidth(forced) <= ast.getIntWidth(to) &&
           (isa_and_nonnull<ExplicitCastExpr>(syntax.parentOf(outer)) ||
            !cutsConstant(ast, *conversion.getSubExpr(), forced));
  return isa_and_nonnull<BinaryOperator, UnaryOperator>(syntax.parentOf(outer)) &&
         ast.isPromotableIntegerType(from) &&
         ast.hasSameUnqualifiedType(ast.getPromotedIntegerType(from), to);
}

} // namespace

Edits dropIdleCasts(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edit edit;
  std::set<const Stmt*> dropped;
  for (const ExplicitCastExpr* conversion : syntax.all<ExplicitCastExpr>()) {
    // A cast may be idle only because of the one around it.
    const Expr* operand = syntax.written(conversion->getSubExpr());
    if (!operand || isa<InitListExpr>(operand) || isInAssembly(syntax, *conversion) ||
        dropped.contains(syntax.parentOf(withParentheses(syntax, *conversion))) ||
        !isIdle(syntax, *conversion))
      continue;
    dropped.insert(conversion);
    edit.replacements.push_back(replaceExpression(syntax, *conversion, codeOf(syntax, *operand)));
  }
  return unlessEmpty(std::move(edit));
}

} // namespace cureduce::transforms::general
