// Moves what a namespace holds into the scope around it, and spells out namespace aliases and
// using-declarations.

#include "frontend/tokens.h"
#include "transforms/rewrite/removal.h"
#include "transforms/rewrite/substitution.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cxx {
namespace {

using namespace clang;

using Namespaces = std::vector<const NamespaceDecl*>;

std::string withoutQualifiers(const std::string& name, const Namespaces& spaces) {
  std::string rest;
  std::size_t done = 0;
  for (const Range token : tokensOf(name)) {
    const std::string_view text = std::string_view(name).substr(token.begin);
    const auto qualifies = [&](const NamespaceDecl* space) {
      return !space->isAnonymousNamespace() && text.starts_with(space->getNameAsString() + "::");
    };
    if (llvm::any_of(spaces, qualifies)) {
      rest += name.substr(done, token.begin - done);
      done = token.end + 2;
    }
  }
  return rest + name.substr(done);
}

void removeBraces(const TokenView& tokens, const NamespaceDecl& space, Substitution& changes) {
  // `namespace a::b {` is two declarations with one pair of braces.
  const int first = tokens.at(space.getBeginLoc());
  int open = first;
  while (tokens[open] != "{")
    ++open;
  if (!space.isNested())
    changes.replace(tokens.range(first, open), {});
  changes.replace(tokens.range(tokens.closing(open)), {});
}

Edit dissolve(const Subject& subject, const Namespaces& spaces) {
  const Syntax& syntax = subject.syntax;
  const TokenView tokens(syntax);
  const auto isDissolved = [&](const DeclContext* context) {
    const auto* space = dyn_cast<NamespaceDecl>(context);
    return space && llvm::is_contained(spaces, space->getFirstDecl());
  };
  Substitution changes(syntax);
  for (const auto* space : syntax.all<NamespaceDecl>())
    if (isDissolved(space))
      removeBraces(tokens, *space, changes);
  for (const Decl* declaration : syntax.declarations()) {
    const auto* directive = dyn_cast<UsingDirectiveDecl>(declaration);
    const auto* import = dyn_cast<UsingDecl>(declaration);
    if ((directive && isDissolved(directive->getNominatedNamespace())) ||
        (import && import->shadow_size() > 0 &&
         isDissolved(import->shadow_begin()->getTargetDecl()->getDeclContext())))
      changes.replace(wholeDeclaration(syntax, *declaration), {});
  }
  for (const NamespaceDecl* space : spaces)
    for (const int name : tokens.find(space->getName()))
      if (tokens[name + 1] == "::" && !changes.drops(tokens.range(name)))
        changes.replace(tokens.range(name, name + 1), {});

  Edit edit;
  changes.addTo(edit);
  if (auto kernel = withoutQualifiers(subject.kernelCase.kernel, spaces);
      kernel != subject.kernelCase.kernel)
    edit.kernel = std::move(kernel);
  for (const auto& [name, value] : subject.kernelCase.globals)
    if (const std::string plain = withoutQualifiers(name, spaces); plain != name)
      edit.globals.insert({{name, std::nullopt}, {plain, value}});
  return edit;
}

/// Removes a declaration that only brings in a name, and writes `full` wherever the name is used.
Edit spellOut(const Syntax& syntax, const NamedDecl& declaration, const std::string& full) {
  const Range whole = wholeDeclaration(syntax, declaration);
  Substitution changes(syntax);
  changes.replace(whole, {});
  changes.rename(declaration.getName(), {whole.end, TokenView(syntax).everything().end},
                 {join(full)});
  Edit edit;
  changes.addTo(edit);
  return edit;
}

bool isAliased(const Syntax& syntax, const NamespaceDecl& space) {
  return llvm::any_of(syntax.all<NamespaceAliasDecl>(), [&](const NamespaceAliasDecl* alias) {
    return alias->getNamespace()->getFirstDecl() == &space;
  });
}

/// One of `namespace a::b`, which go only together.
bool sharesBraces(const TokenView& tokens, const NamespaceDecl& space) {
  return space.isNested() || tokens[tokens.at(space.getLocation()) + 1] == "::";
}

} // namespace

Edits dissolveNamespaces(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Namespaces own;
  for (const auto* space : syntax.all<NamespaceDecl>())
    if (space->isFirstDecl() && !isAliased(syntax, *space))
      own.push_back(space);
  Edits edits;
  if (own.size() > 1)
    edits.push_back(dissolve(subject, own));
  for (const NamespaceDecl* space : own)
    if (!sharesBraces(TokenView(syntax), *space))
      edits.push_back(dissolve(subject, {space}));
  for (const auto* alias : syntax.all<NamespaceAliasDecl>())
    edits.push_back(spellOut(syntax, *alias, alias->getNamespace()->getQualifiedNameAsString()));
  for (const auto* import : syntax.all<UsingDecl>())
    if (import->getIdentifier() && !import->isCXXClassMember())
      if (const auto name =
              syntax.rangeOf({import->getQualifierLoc().getBeginLoc(), import->getLocation()}))
        edits.push_back(spellOut(syntax, *import, std::string(syntax.text(*name))));
  return edits;
}

} // namespace cureduce::transforms::cxx
