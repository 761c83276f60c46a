// Writes `auto` for a class's long name, where the initializer has that very type.

#include "transforms/rewrite/edits.h"

namespace cureduce::transforms::cxx {

using namespace clang;

Edits useAutos(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const auto* statement : syntax.all<DeclStmt>()) {
    const auto* variable =
        statement->isSingleDecl() ? dyn_cast<VarDecl>(statement->getSingleDecl()) : nullptr;
    if (!variable || !variable->getType()->isRecordType() || !variable->hasInit() ||
        variable->getInitStyle() != VarDecl::CInit)
      continue;
    const Expr* value = variable->getInit()->IgnoreUnlessSpelledInSource();
    const std::optional<Range> type =
        syntax.rangeOf(variable->getTypeSourceInfo()->getTypeLoc().getSourceRange());
    if (!type || syntax.text(syntax.tokenAfter(syntax.rangeOf(*value).begin)) == "{" ||
        !syntax.ast().hasSameUnqualifiedType(value->getType(), variable->getType()))
      continue;
    if (Edit edit = editOf({*type, join("auto")}); savesTokens(syntax, edit))
      addOnce(edits, std::move(edit));
  }
  return edits;
}

} // namespace cureduce::transforms::cxx
