// Removes a variable that keeps its first value, and writes that value where its name stood.

#include "transforms/general/declarations.h"
#include "transforms/rewrite/conversions.h"
#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/literals.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

bool isInlinable(const Syntax& syntax, const VarDecl& variable) {
  const std::vector<const Expr*>& uses = syntax.usesOf(variable);
  const QualType type = variable.getType();
  if (!variable.hasInit() || uses.empty() || uses.size() != syntax.mentionsOf(variable).size() ||
      type->isArrayType() || type.isVolatileQualified() ||
      !(variable.hasLocalStorage() || type.isConstQualified()))
    return false;
  return (type->isReferenceType() || isOnlyRead(syntax, variable)) &&
         (uses.size() == 1 || !hasSideEffects(syntax, *variable.getInit()));
}

/// The expression that gives a variable its value, without the braces of `int a{1}`.
const Expr* valueOf(const Syntax& syntax, const VarDecl& variable) {
  const Expr* value = syntax.written(variable.getInit());
  if (const auto* list = dyn_cast_or_null<InitListExpr>(value))
    return variable.getType()->isScalarType() && list->getNumInits() == 1
               ? syntax.written(list->getInit(0))
               : nullptr;
  return isa_and_nonnull<LambdaExpr>(value) ? nullptr : value;
}

std::optional<Code> valueAt(const Syntax& syntax, const Expr& use, const Expr& value) {
  if (isa_and_nonnull<LambdaExpr>(syntax.parentOf(use)) || isInAssembly(syntax, use))
    return std::nullopt;
  if (const std::optional<std::uint64_t> bits = constantOf(syntax, use))
    return literalFor(syntax, use, *bits);
  const Expr& stored = syntax.converted(value);
  if (const std::optional<std::uint64_t> bits = constantOf(syntax, stored);
      bits && syntax.ast().hasSameUnqualifiedType(stored.getType(), use.getType()))
    return literalFor(syntax, use, *bits);
  // The names in the value may mean nothing in another function.
  if (syntax.functionOf(use) != syntax.functionOf(value))
    return std::nullopt;
  return convertedFor(syntax, use, codeOf(syntax, value), writtenTypeOf(syntax, value));
}

std::optional<Edit> inlined(const Syntax& syntax, const VarDecl& variable) {
  const Expr* value = valueOf(syntax, variable);
  if (!value)
    return std::nullopt;
  Edit edit = removeDeclarations(syntax, {&variable});
  for (const Expr* use : syntax.usesOf(variable)) {
    const std::optional<Code> code = valueAt(syntax, *use, *value);
    if (!code)
      return std::nullopt;
    edit.replacements.push_back(replaceExpression(syntax, *use, *code));
  }
  return edit;
}

} // namespace

Edits inlineVariables(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const VarDecl* variable : syntax.all<VarDecl>())
    if (isOptional(subject, *variable) && isInlinable(syntax, *variable))
      if (std::optional<Edit> edit = inlined(syntax, *variable); edit && savesTokens(syntax, *edit))
        edits.push_back(std::move(*edit));
  return edits;
}

} // namespace cureduce::transforms::general
