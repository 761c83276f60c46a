// A struct or union with one member and nothing else becomes a typedef of that member's type.

#include "transforms/rewrite/aggregates.h"
#include "transforms/rewrite/case_values.h"

namespace cureduce::transforms::cxx {
namespace {

using namespace clang;

const FieldDecl* onlyMemberOf(const CXXRecordDecl& record) {
  if (!record.isThisDeclarationADefinition() || record.isDependentContext() ||
      record.getPreviousDecl() || record.getNumBases() > 0 || record.isAnonymousStructOrUnion() ||
      isa<ClassTemplateSpecializationDecl>(record))
    return nullptr;
  const auto written = llvm::make_filter_range(
      record.decls(), [](const Decl* member) { return !member->isImplicit(); });
  const auto* field =
      llvm::hasSingleElement(written) ? dyn_cast<FieldDecl>(*written.begin()) : nullptr;
  return field && !field->hasInClassInitializer() ? field : nullptr;
}

/// Arrays cannot be copied, as a struct around one can.
bool isUsedAsWhole(const Syntax& syntax, const CXXRecordDecl& record) {
  return llvm::any_of(syntax.expressions(), [&](const Expr* value) {
    return recordOf(*value) == &record && !isa<InitListExpr>(value) &&
           !isa_and_nonnull<MemberExpr>(syntax.parentOf(*value));
  });
}

std::optional<Edit> unwrap(const Subject& subject, const CXXRecordDecl& record) {
  const Syntax& syntax = subject.syntax;
  const FieldDecl* field = onlyMemberOf(record);
  if (!field || (field->getType()->isArrayType() && isUsedAsWhole(syntax, record)))
    return std::nullopt;
  Edit edit;
  if (!record.isEmbeddedInDeclarator())
    edit.replace(syntax.rangeOf(record),
                 join("typedef ", spell(syntax, field->getType(), record.getName())));
  else if (!field->getType()->isArrayType() && !record.getIdentifier())
    edit.replace(syntax.rangeOf(record), join(spell(syntax, field->getType())));
  else
    return std::nullopt;
  for (const Range name : syntax.mentionsOf(*field)) {
    const Range access = syntax.tokenBefore(name.begin);
    edit.replace({access.begin, name.end}, syntax.text(access) == "->" ? join("[0]") : Pieces());
  }
  for (const InitListExpr* list : syntax.all<InitListExpr>())
    if (recordOf(*list) == &record && list->getNumInits() == 1) {
      const Range braces = syntax.rangeOf(*list);
      const Range inside{braces.begin + 1, braces.end - 1};
      const std::string_view before = syntax.text(syntax.tokenBefore(braces.begin));
      const bool followsName = llvm::isAlnum(before.back()) || before.back() == '_';
      if (!followsName || field->getType()->isArrayType())
        edit.replace(braces, join(inside));
    }
  keepOnlyMember(subject, spell(syntax, syntax.ast().getCanonicalTagType(&record)), 0, edit);
  return edit;
}

} // namespace

Edits unwrapStructs(const Subject& subject) {
  return editEach(subject.syntax.all<CXXRecordDecl>(), unwrap, subject);
}

} // namespace cureduce::transforms::cxx
