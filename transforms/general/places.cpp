#include "transforms/general/places.h"

#include "transforms/literals.h"
#include "transforms/uses.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

bool isNumber(QualType type) { return type->isArithmeticType() && !type->isEnumeralType(); }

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

bool holdsWrongWrite(const Trace& trace, Range range) {
  return std::ranges::any_of(trace.wrongWrites,
                             [&](Point write) { return range.contains(write.offset); });
}

} // namespace

bool isInAssembly(const Syntax& syntax, const Stmt& node) {
  return isa_and_nonnull<AsmStmt>(statementAround(syntax, node));
}

std::vector<const Expr*> valuePlaces(const Syntax& syntax) {
  std::vector<const Expr*> places;
  for (const Expr* expression : syntax.expressions()) {
    const QualType type = expression->getType();
    if (isa<ParenExpr, InitListExpr, DesignatedInitExpr, LambdaExpr>(expression) ||
        type->isVoidType() || type->isPlaceholderType() || !isRead(syntax, *expression))
      continue;
    if (!isDiscarded(syntax, *expression) && !mustBeConstant(syntax, *expression) &&
        !isInAssembly(syntax, *expression))
      places.push_back(expression);
  }
  return places;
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
  if (!isNumber(wanted) || !type->isArithmeticType())
    return std::nullopt;
  return fitsWithoutCast(syntax, place, type) ? codeOf(syntax, value)
                                              : castTo(syntax, wanted, codeOf(syntax, value));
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
  return castTo(syntax, type, code);
}

QualType writtenTypeOf(const Syntax& syntax, const Expr& expression) {
  const Expr* inner = syntax.written(&expression);
  if (const auto* parentheses = dyn_cast_or_null<ParenExpr>(inner))
    return writtenTypeOf(syntax, *parentheses->getSubExpr());
  return (inner ? inner : &expression)->getType();
}

bool holdsCulprit(const Subject& subject, const Stmt& statement) {
  return holdsWrongWrite(subject.observations.trace, subject.syntax.rangeOf(statement));
}

bool removesCulprit(const Subject& subject, const Edit& edit) {
  return std::ranges::any_of(edit.replacements, [&](const Replacement& replacement) {
    return holdsWrongWrite(subject.observations.trace, replacement.range);
  });
}

bool spelledAlike(const Syntax& syntax, Range first, Range second) {
  const auto spelling = [&](Range token) { return syntax.text(token); };
  return std::ranges::equal(syntax.tokensIn(first), syntax.tokensIn(second), {}, spelling,
                            spelling);
}

std::span<const Stmt* const> statementsAfter(const Syntax& syntax, const Stmt& statement) {
  const auto* block = dyn_cast_or_null<CompoundStmt>(syntax.parentOf(statement));
  if (!block)
    return {};
  const std::vector<const Stmt*>& siblings = syntax.childrenOf(*block);
  return {std::next(std::ranges::find(siblings, syntax.written(&statement))), siblings.end()};
}

bool savesTokens(const Syntax& syntax, const Edit& edit) {
  std::ptrdiff_t saved = 0;
  for (const Replacement& replacement : edit.replacements)
    saved += tokensSaved(syntax, replacement);
  return saved > 0;
}

Edits unlessEmpty(Edit edit) {
  return edit.replacements.empty() ? Edits() : Edits{std::move(edit)};
}

} // namespace cureduce::transforms::general
