// Copies the members of a class's only base into it, and removes a base that nothing else names.

#include "transforms/rewrite/removal.h"
#include "transforms/rewrite/substitution.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cxx {
namespace {

using namespace clang;

bool isOverridden(const CXXRecordDecl& derived, const Decl& member) {
  const auto* named = dyn_cast<NamedDecl>(&member);
  return named && !derived.lookup(named->getDeclName()).empty();
}

std::optional<Edit> merge(const Syntax& syntax, const CXXRecordDecl& derived) {
  if (!derived.isThisDeclarationADefinition() || derived.getNumBases() != 1 || derived.isClass())
    return std::nullopt;
  const CXXRecordDecl* base = derived.bases_begin()->getType()->getAsCXXRecordDecl();
  if (!llvm::is_contained(syntax.declarations(), base) || base->getNumBases() > 0 ||
      base->hasUserDeclaredConstructor() || base->hasUserDeclaredDestructor())
    return std::nullopt;
  const Range braces = *syntax.rangeOf(derived.getBraceRange());
  const Range clause = *syntax.rangeOf(derived.bases_begin()->getSourceRange());
  const Range members = *syntax.rangeOf(base->getBraceRange());
  Substitution changes(syntax);
  for (const Decl* member : base->decls())
    if (!member->isImplicit() && isOverridden(derived, *member))
      changes.replace(wholeDeclaration(syntax, *member), {});

  Edit edit;
  edit.replace({syntax.tokenBefore(clause.begin).begin, braces.begin + 1},
               join("{", changes.copy(Range{members.begin + 1, members.end - 1})));
  for (const Range keyword : syntax.tokensIn(braces))
    if (syntax.text(keyword) == "override" || syntax.text(keyword) == "final")
      edit.remove(keyword);
  if (syntax.mentionsOf(*base).size() == 1)
    edit.remove(wholeDeclaration(syntax, *base));
  else if (llvm::any_of(syntax.all<ValueDecl>(), [&](const ValueDecl* value) {
             return value->getType()->getPointeeCXXRecordDecl() == base;
           }))
    return std::nullopt;
  return edit;
}

} // namespace

Edits mergeBaseClasses(const Subject& subject) {
  return editEach(subject.syntax.all<CXXRecordDecl>(), merge, subject.syntax);
}

} // namespace cureduce::transforms::cxx
