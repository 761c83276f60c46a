#include "transforms/general/declarations.h"

#include "frontend/tokens.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

/// As `Pixel` is by `blur<Pixel, 3>`.
bool isNamedByCase(const Subject& subject, const Decl& declaration) {
  const std::string& kernel = subject.kernelCase.kernel;
  const std::string_view name = subject.syntax.text(subject.syntax.nameRangeOf(declaration));
  return std::ranges::any_of(tokensOf(kernel), [&](Range token) {
    return kernel.substr(token.begin, token.size()) == name;
  });
}

bool isOptionalVariable(const Syntax& syntax, const VarDecl& variable) {
  if (!variable.isLocalVarDecl())
    return true;
  const DeclStmt* statement = syntax.statementOf(variable);
  const auto* loop = statement ? dyn_cast_or_null<ForStmt>(syntax.parentOf(*statement)) : nullptr;
  return statement && (syntax.isStatement(*statement) || (loop && loop->getInit() == statement));
}

bool isOptionalType(const Subject& subject, const TagDecl& type) {
  if (const auto* enumeration = dyn_cast<EnumDecl>(&type))
    for (const EnumConstantDecl* constant : enumeration->enumerators())
      if (subject.syntax.isReferenced(*constant) || isNamedByCase(subject, *constant))
        return false;
  const auto* record = dyn_cast<RecordDecl>(&type);
  return groupOf(subject.syntax, type).size() == 1 &&
         !(record && record->isAnonymousStructOrUnion());
}

} // namespace

bool isOptional(const Subject& subject, const Decl& declaration) {
  if (!declaration.isFirstDecl() || isNamedByCase(subject, declaration))
    return false;
  if (declaration.getKind() == Decl::Var)
    return isOptionalVariable(subject.syntax, cast<VarDecl>(declaration));
  if (const auto* type = dyn_cast<TagDecl>(&declaration))
    return isOptionalType(subject, *type);
  // Others may override it.
  if (const auto* method = dyn_cast<CXXMethodDecl>(&declaration); method && method->isVirtual())
    return method->size_overridden_methods() > 0;
  if (isa<FunctionDecl>(declaration))
    return &declaration != subject.syntax.kernel().getFirstDecl();
  return isa<TypedefNameDecl, StaticAssertDecl, EmptyDecl, NamespaceAliasDecl, UsingDecl,
             UsingDirectiveDecl>(declaration);
}

bool hasFreeSignature(const Syntax& syntax, const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  return function.getIdentifier() && !function.isVariadic() && !(method && method->isVirtual()) &&
         !function.isFunctionTemplateSpecialization() && callsOf(syntax, function).has_value();
}

} // namespace cureduce::transforms::general
