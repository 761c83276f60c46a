// Puts a plain copy in a template's place for each of its specialisations, chosen as the compiler
// chose them among the primary, partial and explicit ones.

#include "transforms/cxx/templates.h"
#include "transforms/rewrite/fresh_names.h"
#include "transforms/rewrite/removal.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cxx {
namespace {

using namespace clang;

/// The written declaration that a specialisation is made from, and what its parameters stand for.
struct Pattern {
  const NamedDecl* declaration = nullptr;
  const TemplateParameterList* parameters = nullptr;
  llvm::ArrayRef<TemplateArgument> arguments;
  const Stmt* body = nullptr;
};

Pattern patternOf(const NamedDecl& specialization) {
  Pattern pattern;
  if (const auto* function = dyn_cast<FunctionDecl>(&specialization)) {
    pattern = {function->getTemplateInstantiationPattern(), nullptr,
               function->getTemplateSpecializationArgs()->asArray(), function->getBody()};
  } else if (const auto* record = dyn_cast<ClassTemplateSpecializationDecl>(&specialization)) {
    pattern = {record->getTemplateInstantiationPattern(), nullptr,
               record->getTemplateInstantiationArgs().asArray()};
  } else if (const auto* variable = dyn_cast<VarTemplateSpecializationDecl>(&specialization)) {
    pattern = {variable->getTemplateInstantiationPattern(), nullptr,
               variable->getTemplateInstantiationArgs().asArray()};
  }
  if (!pattern.declaration)
    pattern.declaration = &specialization;
  pattern.parameters = pattern.declaration->getDescribedTemplateParams();
  return pattern;
}

/// The token after `template <...>` or after the `<...>` that follows a specialisation's name.
int afterAngles(const TokenView& tokens, int open) {
  int depth = 0;
  int index = open;
  do {
    index = tokens[index] == "(" ? tokens.closing(index) : index;
    depth += tokens[index] == "<" ? 1 : tokens[index] == ">" ? -1 : tokens[index] == ">>" ? -2 : 0;
  } while (!tokens[++index].empty() && depth > 0);
  return index;
}

using Copies = llvm::MapVector<const NamedDecl*, std::string>;

void redirect(const Syntax& syntax, const TemplateUse& use, const Copies& copies,
              Substitution& changes) {
  removeAngles(syntax, use, changes);
  changes.replace(use.name, join(copies.lookup(use.specialization)));
}

std::optional<Pieces> copyOf(const Syntax& syntax, const NamedDecl& specialization,
                             const std::vector<TemplateUse>& uses, const Copies& copies) {
  const Pattern pattern = patternOf(specialization);
  if (!llvm::is_contained(syntax.declarations(), pattern.declaration))
    return std::nullopt;
  const TokenView tokens(syntax);
  Range text = wholeDeclaration(syntax, *pattern.declaration);
  text.begin = tokens.range(afterAngles(tokens, tokens.at(text.begin) + 1)).begin;
  Substitution changes(syntax);
  for (const TemplateUse& use : uses)
    if (text.contains(use.name))
      redirect(syntax, use, copies, changes);
  if (const int name = tokens.at(pattern.declaration->getLocation()); tokens[name + 1] == "<")
    changes.replace(tokens.range(name + 1, afterAngles(tokens, name + 1) - 1), {});
  changes.rename(specialization.getName(), text, {join(copies.lookup(&specialization))});
  if (pattern.parameters && !substituteArguments(syntax, *pattern.parameters, pattern.arguments,
                                                 text, text.begin, changes))
    return std::nullopt;
  if (pattern.body)
    resolveConstexprIfs(syntax, *pattern.body, changes);
  return join(changes.copy(text), "\n");
}

std::optional<Edit> instantiate(const Syntax& syntax, const TemplateDecl& generic) {
  std::vector<TemplateUse> uses = usesOfTemplate(syntax, generic);
  if (uses.empty() || !generic.getIdentifier() || generic.getMostRecentDecl() != &generic ||
      !std::ranges::all_of(uses, &TemplateUse::specialization))
    return std::nullopt;
  // What the template itself uses comes first in the text, and so its copy does too.
  std::ranges::sort(uses, {}, &TemplateUse::name);
  FreshNames names(syntax);
  Copies copies;
  for (const TemplateUse& use : uses)
    if (!copies.contains(use.specialization))
      copies[use.specialization] =
          copies.empty() ? generic.getNameAsString() : names.take(generic.getName());
  std::vector<Range> texts{wholeDeclaration(syntax, generic)};
  for (const Decl* written : writtenSpecializationsOf(syntax, generic))
    texts.push_back(wholeDeclaration(syntax, *written));
  Pieces plain;
  for (const auto& [specialization, name] : copies) {
    const std::optional<Pieces> copy = copyOf(syntax, *specialization, uses, copies);
    if (!copy)
      return std::nullopt;
    llvm::append_range(plain, *copy);
  }
  Substitution changes(syntax);
  for (const Range text : texts)
    changes.replace(text, text == texts.back() ? plain : Pieces());
  for (const TemplateUse& use : uses)
    if (std::ranges::none_of(texts, [&](Range text) { return text.contains(use.name); }))
      redirect(syntax, use, copies, changes);
  Edit edit;
  changes.addTo(edit);
  return edit;
}

} // namespace

Edits instantiateTemplates(const Subject& subject) {
  return editEach(templatesOf(subject.syntax), instantiate, subject.syntax);
}

} // namespace cureduce::transforms::cxx
