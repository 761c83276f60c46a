#include "transforms/rewrite/conversions.h"

namespace cureduce::transforms {
namespace {

using namespace clang;

bool isPlainArithmetic(QualType type) {
  return type->isArithmeticType() && !type->isEnumeralType();
}

QualType promoted(const ASTContext& ast, QualType type) {
  return ast.isPromotableIntegerType(type) ? ast.getPromotedIntegerType(type) : type;
}

/// CUDA overloads its functions for every mix of signed and unsigned integers of one width.
bool resolveAlike(const ASTContext& ast, QualType first, QualType second) {
  if (!first->isIntegerType() || !second->isIntegerType())
    return ast.hasSameUnqualifiedType(first, second);
  return ast.hasSameUnqualifiedType(ast.getCorrespondingSignedType(promoted(ast, first)),
                                    ast.getCorrespondingSignedType(promoted(ast, second)));
}

bool fitsWithoutCast(const Syntax& syntax, const Expr& place, QualType type) {
  const Expr& outer = withParentheses(syntax, place);
  const Stmt* parent = syntax.parentOf(outer);
  if (picksOverload(syntax, outer)) {
    const FunctionDecl* callee = cast<CallExpr>(parent)->getDirectCallee();
    return callee && !callee->isTemplateInstantiation() &&
           resolveAlike(syntax.ast(), place.getType(), type);
  }
  const bool needsInteger = place.getType()->isIntegerType() && !type->isIntegerType() &&
                            isa_and_nonnull<Expr, SwitchStmt>(parent) &&
                            !isa<ExplicitCastExpr, CallExpr>(parent);
  return !needsInteger && !isa_and_nonnull<InitListExpr>(parent);
}

} // namespace

QualType writtenTypeOf(const Syntax& syntax, const Expr& expression) {
  const Expr* inner = syntax.written(&expression);
  if (const auto* parentheses = dyn_cast_or_null<ParenExpr>(inner))
    return writtenTypeOf(syntax, *parentheses->getSubExpr());
  return (inner ? inner : &expression)->getType();
}

bool picksOverload(const Syntax& syntax, const Expr& place) {
  const auto* call = dyn_cast_or_null<CallExpr>(syntax.parentOf(place));
  if (!call)
    return false;
  const FunctionDecl* callee = call->getDirectCallee();
  return !callee || callee->isTemplateInstantiation() || callee->isVariadic() ||
         !callee->getDeclContext()
              ->getRedeclContext()
              ->lookup(callee->getDeclName())
              .isSingleResult();
}

bool isConvertedAnyway(const Syntax& syntax, const Expr& place) {
  const Stmt* parent = syntax.parentOf(place);
  if (const auto* assignment = dyn_cast_or_null<BinaryOperator>(parent))
    return assignment->getOpcode() == BO_Assign;
  if (isa_and_nonnull<DeclStmt>(parent)) {
    const auto* variable = dyn_cast<VarDecl>(syntax.ownerOf(place));
    return variable && !variable->getType()->getContainedAutoType();
  }
  return isa_and_nonnull<ExplicitCastExpr, ArraySubscriptExpr, IfStmt>(parent) ||
         (isa_and_nonnull<CallExpr>(parent) && !picksOverload(syntax, place));
}

std::optional<Code> fitInto(const Syntax& syntax, const Expr& place, const Expr& value) {
  const ASTContext& ast = syntax.ast();
  const QualType wanted = place.getType();
  QualType type = writtenTypeOf(syntax, value);
  if (type->isPlaceholderType() || isa<InitListExpr>(value))
    return std::nullopt;
  if (type->isArrayType())
    type = ast.getArrayDecayedType(type);
  // Nothing is known of a type that depends on a template's argument, except that it is itself.
  if (type->isSpecificBuiltinType(BuiltinType::Dependent))
    return std::nullopt;
  if (ast.hasSameUnqualifiedType(wanted, type))
    return codeOf(syntax, value);
  if (!isPlainArithmetic(wanted) || !type->isArithmeticType())
    return std::nullopt;
  return fitsWithoutCast(syntax, place, type) ? codeOf(syntax, value)
                                              : castTo(syntax, wanted, codeOf(syntax, value));
}

Code shortestCastTo(const Syntax& syntax, QualType type, const Code& value) {
  const Pieces name = {spell(syntax, type.getUnqualifiedType())};
  if (tokenCount(syntax, name) == 1 && value.precedence < Precedence::Unary)
    return {join(name, "(", asOperand(value, Precedence::Assignment), ")")};
  return castTo(syntax, type, value);
}

Code convertedFor(const Syntax& syntax, const Expr& place, const Code& code, QualType from) {
  const ASTContext& ast = syntax.ast();
  const QualType type = place.getType();
  if (from->isArrayType())
    from = ast.getArrayDecayedType(from);
  const bool addsConst = type->isPointerType() && from->isPointerType() &&
                         ast.hasSameUnqualifiedType(type->getPointeeType(), from->getPointeeType());
  if (ast.hasSameUnqualifiedType(type, from) || addsConst || type->isDependentType() ||
      from->isDependentType() || type->isArrayType())
    return code;
  // An assignment to that very type converts by itself.
  if (const auto* store = dyn_cast_or_null<BinaryOperator>(syntax.parentOf(place));
      store && store->getOpcode() == BO_Assign && store->getRHS()->IgnoreImpCasts() == &place &&
      type->isArithmeticType() && from->isArithmeticType() &&
      ast.hasSameUnqualifiedType(store->getType(), type))
    return code;
  return shortestCastTo(syntax, type, code);
}

Code convertedCode(const Syntax& syntax, const Expr& value, QualType type,
                   const Substitution& changes) {
  type = type.getNonReferenceType().getUnqualifiedType();
  // An instantiation's nodes are not in the index; the written node with their range is.
  const Range range = syntax.rangeOf(value.getSourceRange()).value_or(Range{});
  const auto written = std::ranges::find(syntax.expressions(), range,
                                         [&](const Expr* node) { return syntax.rangeOf(*node); });
  if (syntax.text(range).starts_with('{'))
    return {join(spell(syntax, type), changes.copy(range))};
  const Code code = changes.copy(written != syntax.expressions().end()
                                     ? codeOf(syntax, **written)
                                     : Code{join(range), Precedence::Assignment});
  const QualType own = value.IgnoreUnlessSpelledInSource()->getType();
  const bool keepsValue = own.isNull() || syntax.ast().hasSameUnqualifiedType(own, type) ||
                          type->isVoidType() || (type->isPointerType() && !own->isIntegerType()) ||
                          own->isArrayType() || own->isFunctionType() || own->isDependentType() ||
                          (own->isRecordType() && value.isLValue());
  return keepsValue ? code : castTo(syntax, type, code);
}

} // namespace cureduce::transforms
