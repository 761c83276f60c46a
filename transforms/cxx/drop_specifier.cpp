// Drops the specifiers of C++ that a declaration can do without, and `static_assert`s.

#include "transforms/rewrite/removal.h"
#include "transforms/syntax/token_view.h"
#include "transforms/syntax/uses.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cxx {
namespace {

using namespace clang;

bool servesAsConstant(const Syntax& syntax, const Decl& declaration) {
  return llvm::any_of(syntax.usesOf(declaration),
                      [&](const Expr* use) { return mustBeConstant(syntax, *use); });
}

/// Device code can read a host variable only if it is constant.
bool needs(const Syntax& syntax, const DeclaratorDecl& declaration, std::string_view specifier) {
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  if (specifier == "static")
    return declaration.isCXXClassMember();
  if (specifier == "inline")
    return variable && declaration.isCXXClassMember();
  const auto* device = declaration.getAttr<CUDADeviceAttr>();
  return servesAsConstant(syntax, declaration) ||
         (variable ? !variable->hasLocalStorage() : !device || device->isImplicit());
}

void dropFromDeclarations(const Syntax& syntax, Edits& edits) {
  const TokenView tokens(syntax);
  for (const auto* declaration : syntax.all<DeclaratorDecl>()) {
    if (isa<ParmVarDecl>(declaration) || groupOf(syntax, *declaration).front() != declaration)
      continue;
    const Range head{syntax.rangeOf(*declaration).begin,
                     tokens.range(tokens.at(declaration->getLocation())).begin};
    for (const std::string_view specifier : {"static", "inline", "constexpr"})
      for (const int index : tokens.find(specifier, head))
        if (!needs(syntax, *declaration, specifier))
          edits.push_back(editOf({tokens.range(index), {}}));
  }
}

Edit dropLinkage(const Syntax& syntax, const LinkageSpecDecl& linkage) {
  const TokenView tokens(syntax);
  const int first = tokens.at(linkage.getExternLoc());
  if (!linkage.hasBraces())
    return editOf({tokens.range(first, first + 1), {}});
  return Edit()
      .remove(tokens.range(first, first + 2))
      .remove(tokens.range(tokens.closing(first + 2)));
}

} // namespace

Edits dropSpecifiers(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  const TokenView tokens(syntax);
  Edits edits;
  for (const auto* assertion : syntax.all<StaticAssertDecl>())
    edits.push_back(removeDeclarations(syntax, {assertion}));
  for (const auto* linkage : syntax.all<LinkageSpecDecl>())
    edits.push_back(dropLinkage(syntax, *linkage));
  dropFromDeclarations(syntax, edits);
  for (const std::string_view word :
       {"explicit", "noexcept", "override", "final", "virtual", "register"})
    for (const int index : tokens.find(word))
      edits.push_back(editOf({tokens.range(index, tokens.endOfCall(index)), {}}));
  for (const int index : tokens.find("["))
    if (tokens[index + 1] == "[")
      edits.push_back(editOf({tokens.range(index, tokens.closing(index)), {}}));
  return edits;
}

} // namespace cureduce::transforms::cxx
