// Replaces enumerators by their values, and an enum by its underlying type.

#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/literals.h"
#include "transforms/rewrite/removal.h"

namespace cureduce::transforms::cxx {
namespace {

using namespace clang;

/// The kernel's name may hold enumerators too, as template arguments.
bool namesKernel(const Subject& subject, const EnumDecl& enumeration) {
  const TemplateArgumentList* arguments =
      subject.syntax.unit().kernel().getTemplateSpecializationArgs();
  return arguments && llvm::any_of(arguments->asArray(), [&](const TemplateArgument& argument) {
           const QualType type = argument.getKind() == TemplateArgument::Type
                                     ? argument.getAsType()
                                     : argument.getNonTypeTemplateArgumentType();
           return !type.isNull() && type->getAsTagDecl() == &enumeration;
         });
}

std::optional<Edit> dissolve(const Subject& subject, const EnumDecl& enumeration) {
  const Syntax& syntax = subject.syntax;
  if (!enumeration.isThisDeclarationADefinition() || enumeration.isDependentContext() ||
      enumeration.getPreviousDecl() || namesKernel(subject, enumeration))
    return std::nullopt;
  // Clang gives a plain enum an unsigned type, but its values act as `int`.
  const QualType type =
      enumeration.isFixed() ? enumeration.getIntegerType() : enumeration.getPromotionType();
  Edit edit;
  for (const EnumConstantDecl* constant : enumeration.enumerators())
    for (const Expr* use : syntax.usesOf(*constant))
      edit.replacements.push_back(replaceExpression(
          syntax, *use, *literalOf(syntax, type, constant->getInitVal().getExtValue())));
  if (enumeration.isEmbeddedInDeclarator())
    edit.replace(syntax.rangeOf(enumeration), join(spell(syntax, type)));
  else
    edit.remove(wholeDeclaration(syntax, enumeration));
  for (Range name : syntax.mentionsOf(enumeration)) {
    while (syntax.text(syntax.tokenBefore(name.begin)) == "::")
      name.begin = syntax.tokenBefore(syntax.tokenBefore(name.begin).begin).begin;
    if (const Range keyword = syntax.tokenBefore(name.begin); syntax.text(keyword) == "enum")
      name.begin = keyword.begin;
    const bool isCast = syntax.text(syntax.tokenAfter(name.end)) == "(";
    edit.replace(name, isCast ? join("(", spell(syntax, type), ")") : join(spell(syntax, type)));
  }
  dropCovered(edit.replacements);
  return edit;
}

} // namespace

Edits dissolveEnums(const Subject& subject) {
  return editEach(subject.syntax.all<EnumDecl>(), dissolve, subject);
}

} // namespace cureduce::transforms::cxx
