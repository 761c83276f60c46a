#include "transforms/twins/places.h"

#include "transforms/syntax/navigation.h"

namespace cureduce::transforms::twins {

using namespace clang;

bool isNumber(QualType type) {
  return type->isBuiltinType() && !type->isBooleanType() &&
         (type->isIntegerType() || type->isRealFloatingType());
}

bool variesAtRunTime(const Syntax& syntax, const Expr& expression) {
  return std::ranges::any_of(nodesIn(syntax, expression), [&](const Stmt* node) {
    if (const auto* member = dyn_cast<MemberExpr>(node))
      return member->isImplicitAccess() && isa<FieldDecl>(member->getMemberDecl());
    const auto* name = dyn_cast<DeclRefExpr>(node);
    const auto* variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    return variable && !name->isNonOdrUse() && variesAtRunTime(syntax, *variable);
  });
}

bool variesAtRunTime(const Syntax& syntax, const VarDecl& variable) {
  if (variable.isConstexpr())
    return false;
  if (!variable.getType().isConstQualified() || isa<ParmVarDecl>(variable) || !variable.hasInit())
    return true;
  // Only a local's own text is followed, and a name in its own initialiser would never end.
  const Expr* initializer =
      variable.isLocalVarDecl() ? syntax.written(variable.getInit()) : nullptr;
  return initializer &&
         std::ranges::none_of(syntax.usesOf(variable),
                              [&](const Expr* use) { return syntax.ownerOf(*use) == &variable; }) &&
         variesAtRunTime(syntax, *initializer);
}

bool isAlsoForHost(const FunctionDecl& function) {
  const auto* host = function.getAttr<CUDAHostAttr>();
  return (host && !host->isImplicit()) || function.isConstexprSpecified();
}

Replacement linesBefore(const Syntax& syntax, std::uint32_t offset, std::string_view lines) {
  const std::string_view before = syntax.text({0, offset});
  const StringRef line = before.substr(before.rfind('\n') + 1);
  const StringRef indent = line.take_while(llvm::isSpace);
  return {{offset, offset}, {fmt::format("{}\n{}", lines, indent.str())}};
}

} // namespace cureduce::transforms::twins
