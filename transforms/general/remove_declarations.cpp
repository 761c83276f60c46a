// Removes one variable, member, function or type. Its uses go along, or become zero.

#include "transforms/general/declarations.h"
#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/culprit.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

/// A member that a structured binding takes is needed with no use to show for it.
bool isRemovableField(const Syntax& syntax, const FieldDecl& field) {
  const auto takesApart = [&](const DecompositionDecl* binding) {
    return binding->getType().getNonReferenceType()->getAsRecordDecl() == field.getParent();
  };
  return !field.isAnonymousStructOrUnion() &&
         std::ranges::none_of(syntax.all<DecompositionDecl>(), takesApart);
}

std::optional<Edit> removalOf(const Subject& subject, const Decl& declaration) {
  const Syntax& syntax = subject.syntax;
  const auto* field = dyn_cast<FieldDecl>(&declaration);
  if (field ? !isRemovableField(syntax, *field) : !isOptional(subject, declaration))
    return std::nullopt;
  if (!syntax.isReferenced(declaration))
    return removeDeclarations(syntax, {&declaration});
  const auto* value = dyn_cast<ValueDecl>(&declaration);
  const bool isNamed =
      !syntax.usesOf(declaration).empty() || !syntax.mentionsOf(declaration).empty();
  return value && isNamed ? removeWithUses(syntax, *value) : std::nullopt;
}

} // namespace

Edits removeEachDeclaration(const Subject& subject) {
  Edits edits;
  for (const Decl* declaration : subject.syntax.declarations())
    if (std::optional<Edit> edit = removalOf(subject, *declaration);
        edit && savesTokens(subject.syntax, *edit) && !removesCulprit(subject, *edit))
      edits.push_back(std::move(*edit));
  return edits;
}

} // namespace cureduce::transforms::general
