// `S{a, b}.y` and `make_int2(a, b).y` become `b`.

#include "transforms/rewrite/aggregates.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cxx {

Edits pickMembers(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const auto* member : syntax.all<clang::MemberExpr>()) {
    const clang::Expr* whole = syntax.written(member->getBase());
    if (!whole || !isListOfParts(*whole))
      continue;
    const std::vector<Part> parts = partsOf(syntax, whole->getType());
    if (const auto index = partPickedFrom(syntax, *whole); index && *index < parts.size())
      if (const std::optional<Code> value = partOf(syntax, *whole, parts[*index]))
        edits.push_back(editOf(replaceExpression(syntax, *member, *value)));
  }
  return edits;
}

} // namespace cureduce::transforms::cxx
