// Gives each name that the source declares a neutral one, such as `v3`.

#include "transforms/syntax/syntax.h"
#include "transforms/transform.h"

namespace cureduce::transforms::twins {
namespace {

using namespace clang;

std::string_view stemFor(const Syntax& syntax, const NamedDecl& declaration) {
  if (const FunctionDecl* function = declaration.getAsFunction())
    return function == &syntax.kernel() ? "kernel" : "f";
  if (isa<NamespaceDecl, NamespaceAliasDecl>(declaration))
    return "ns";
  if (const auto* value = dyn_cast<ValueDecl>(&declaration))
    return value->getType()->isPointerType() ? "p" : "v";
  return isa<LabelDecl>(declaration) ? "label" : "T";
}

} // namespace

Edits renameAll(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  std::vector<const NamedDecl*> declarations = syntax.all<NamedDecl>();
  for (const LabelStmt* label : syntax.all<LabelStmt>())
    declarations.push_back(label->getDecl());
  std::map<std::string_view, std::vector<Range>> spellings;
  for (const Range token : syntax.tokens())
    spellings[syntax.text(token)].push_back(token);

  Edits edits;
  std::set<const IdentifierInfo*> seen;
  std::map<std::string_view, int> counts;
  for (const NamedDecl* declaration : declarations) {
    if (!declaration->getIdentifier() || !seen.insert(declaration->getIdentifier()).second)
      continue;
    const std::string_view stem = stemFor(syntax, *declaration);
    std::string name;
    do
      name = fmt::format("{}{}", stem, ++counts[stem]);
    while (spellings.contains(name));
    Edit edit;
    for (const Range token : spellings[declaration->getName()])
      edit.replace(token, {name});
    if (!edit.replacements.empty())
      edits.push_back(std::move(edit));
  }
  return edits;
}

} // namespace cureduce::transforms::twins
