// Fixes a template's parameter to an argument that it is given. Where specialisations differ in it,
// each argument is tried, and the others' users get that one too.

#include "transforms/cxx/templates.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cxx {
namespace {

using namespace clang;

constexpr std::size_t maxPicks = 3;

/// A declaration with its own list of the template's parameters.
struct Head {
  const TemplateParameterList* parameters;
  Range declaration;
};

/// The template's declarations, and the definitions of its members outside the class.
std::vector<Head> headsOf(const Syntax& syntax, const TemplateDecl& generic) {
  std::vector<Head> heads;
  for (const Decl* declaration : generic.redecls())
    heads.push_back(
        {cast<TemplateDecl>(declaration)->getTemplateParameters(), syntax.rangeOf(*declaration)});
  const Decl* record = generic.getTemplatedDecl()->getCanonicalDecl();
  for (const auto* member : syntax.all<DeclaratorDecl>())
    if (member->getNumTemplateParameterLists() > 0 &&
        cast<Decl>(member->getDeclContext())->getCanonicalDecl() == record)
      heads.push_back({member->getTemplateParameterList(0), syntax.rangeOf(*member)});
  return heads;
}

/// The kernel's name with the template arguments that remain.
std::string kernelWithout(const Subject& subject, unsigned dropped) {
  const FunctionDecl& kernel = subject.syntax.unit().kernel();
  std::vector<TemplateArgument> rest = kernel.getTemplateSpecializationArgs()->asArray();
  rest.erase(rest.begin() + dropped);
  std::string name = subject.signature.kernel.substr(0, subject.signature.kernel.find('<'));
  llvm::raw_string_ostream stream(name);
  if (!rest.empty())
    printTemplateArgumentList(stream, rest, subject.syntax.ast().getPrintingPolicy());
  return name;
}

bool dropFromHead(const Syntax& syntax, const Head& head, unsigned index,
                  const TemplateArgument& argument, Substitution& changes) {
  const NamedDecl& parameter = *head.parameters->getParam(index);
  const auto list = syntax.rangeOf(head.parameters->getSourceRange());
  const auto item = syntax.rangeOf(parameter.getSourceRange());
  if (!list || !item)
    return false;
  changes.replace(head.parameters->size() == 1 ? *list : *item, {});
  const Range scope{head.parameters->size() == 1 ? list->end : item->end, head.declaration.end};
  return substituteArgument(syntax, parameter, argument, scope, head.declaration.begin, changes);
}

std::optional<Edit> dropParameter(const Subject& subject, const TemplateDecl& generic,
                                  const std::vector<TemplateUse>& uses, unsigned index,
                                  const TemplateArgument& argument) {
  const Syntax& syntax = subject.syntax;
  const bool isLast = generic.getTemplateParameters()->size() == 1;
  Substitution changes(syntax);
  for (const Head& head : headsOf(syntax, generic))
    if (!dropFromHead(syntax, head, index, argument, changes))
      return std::nullopt;
  for (const TemplateUse& use : uses) {
    if (isLast)
      removeAngles(syntax, use, changes);
    else if (index < use.arguments.size())
      changes.replace(use.arguments[index], {});
  }
  Edit edit;
  if (const auto* function = dyn_cast<FunctionTemplateDecl>(&generic)) {
    for (const FunctionDecl* instance : function->specializations())
      if (isLast && instance->hasBody() &&
          instance->getTemplateSpecializationArgs()->get(index).structurallyEquals(argument))
        resolveConstexprIfs(syntax, *instance->getBody(), changes);
    if (declaresSameEntity(function->getTemplatedDecl(), &syntax.kernel()))
      edit.kernel = kernelWithout(subject, index);
  }
  changes.addTo(edit);
  return edit;
}

/// The users of such a class deduce their own parameters from its arguments, so they go first.
bool servesDeduction(const Syntax& syntax, const std::vector<TemplateUse>& uses) {
  std::vector<Range> patterns;
  for (const auto* parameter : syntax.all<ParmVarDecl>())
    if (const auto* function = dyn_cast<FunctionDecl>(parameter->getDeclContext());
        function && function->getDescribedFunctionTemplate())
      patterns.push_back(syntax.rangeOf(*parameter));
  for (const auto* partial : syntax.all<ClassTemplatePartialSpecializationDecl>())
    for (const TemplateArgumentLoc& argument : partial->getTemplateArgsAsWritten()->arguments())
      if (const auto start = syntax.rangeOf(SourceRange(argument.getSourceRange().getBegin())))
        patterns.push_back(*start);
  return std::ranges::any_of(uses, [&](const TemplateUse& use) {
    return use.isDependent &&
           std::ranges::any_of(patterns, [&](Range pattern) { return pattern.contains(use.name); });
  });
}

std::vector<TemplateArgument> picksFor(const Syntax& syntax, const TemplateDecl& generic,
                                       unsigned index) {
  std::vector<TemplateArgument> picks;
  for (const auto& list : argumentListsOf(syntax, generic)) {
    const auto isSame = [&](const auto& pick) { return pick.structurallyEquals(list[index]); };
    if (index < list.size() && picks.size() < maxPicks && std::ranges::none_of(picks, isSame))
      picks.push_back(list[index]);
  }
  // One struct cannot stand in for another, and neither can a `const` type for one that is not.
  const auto isCompound = [](const TemplateArgument& pick) {
    return pick.getKind() == TemplateArgument::Type &&
           (!pick.getAsType()->isArithmeticType() || pick.getAsType().isConstQualified());
  };
  if (picks.size() > 1 && std::ranges::any_of(picks, isCompound))
    return {};
  return picks;
}

} // namespace

Edits dropTemplateParameters(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const TemplateDecl* generic : templatesOf(syntax)) {
    const std::vector<TemplateUse> uses = usesOfTemplate(syntax, *generic);
    if (!writtenSpecializationsOf(syntax, *generic).empty() || servesDeduction(syntax, uses))
      continue;
    for (unsigned index = 0; index < generic->getTemplateParameters()->size(); ++index)
      for (const TemplateArgument& argument : picksFor(syntax, *generic, index))
        if (auto edit = dropParameter(subject, *generic, uses, index, argument))
          edits.push_back(std::move(*edit));
  }
  return edits;
}

} // namespace cureduce::transforms::cxx
