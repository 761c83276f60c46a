// Gives a variable the type that one of its uses is cast to, and drops the casts to that type.

#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

bool isPlainInteger(QualType type) {
  return type->isBuiltinType() && type->isIntegerType() && !type->isBooleanType();
}

const ExplicitCastExpr* castAround(const Syntax& syntax, const Expr& use) {
  const auto* conversion =
      dyn_cast_or_null<ExplicitCastExpr>(syntax.parentOf(withParentheses(syntax, use)));
  return conversion && isPlainInteger(conversion->getType()) && !isInAssembly(syntax, use)
             ? conversion
             : nullptr;
}

/// The type as it is written, where it is the variable's alone.
std::optional<Range> ownTypeOf(const Syntax& syntax, const VarDecl& variable) {
  const auto* function = dyn_cast<FunctionDecl>(variable.getDeclContext());
  if (!function || function->getPreviousDecl() || !isPlainInteger(variable.getType()) ||
      groupOf(syntax, variable).size() > 1 || !variable.getTypeSourceInfo())
    return std::nullopt;
  return syntax.rangeOf(
      variable.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc().getSourceRange());
}

} // namespace

Edits absorbCasts(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const VarDecl* variable : syntax.all<VarDecl>()) {
    const std::optional<Range> written = ownTypeOf(syntax, *variable);
    const std::vector<const Expr*>& uses = syntax.usesOf(*variable);
    const auto needsItsType = [&](const Expr* use) {
      return accessOf(syntax, *use) == Access::Address || isInAssembly(syntax, *use);
    };
    if (!written || std::ranges::any_of(uses, needsItsType))
      continue;
    std::map<std::string, Edit> byType;
    for (const Expr* use : uses)
      if (const ExplicitCastExpr* conversion = castAround(syntax, *use))
        byType[spell(syntax, conversion->getType())].replacements.push_back(
            replaceExpression(syntax, *conversion, codeOf(syntax, *use)));
    for (auto& [type, edit] : byType)
      if (savesTokens(syntax, edit.replace(*written, {type})))
        edits.push_back(std::move(edit));
  }
  return edits;
}

} // namespace cureduce::transforms::general
