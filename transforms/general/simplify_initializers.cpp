// Empties a braced list, drops its last element, and drops the `=` before it.

#include "transforms/rewrite/code.h"
#include "transforms/transform.h"

namespace cureduce::transforms::general {

using namespace clang;

Edits simplifyInitializers(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const InitListExpr* list : syntax.all<InitListExpr>()) {
    const Range range = syntax.rangeOf(*list);
    const std::vector<const Stmt*>& elements = syntax.childrenOf(*list);
    const auto* variable = dyn_cast_or_null<VarDecl>(syntax.ownerOf(*list));
    const bool initializesVariable = variable && syntax.written(variable->getInit()) == list;
    // `int a[] = {...}` takes its size from the list.
    const bool givesSize =
        initializesVariable && variable->getTypeSourceInfo()->getType()->isIncompleteArrayType();
    if (!elements.empty() && !givesSize)
      edits.push_back(editOf({{range.begin + 1, range.end - 1}, {}}));
    if (elements.size() > 1)
      edits.push_back(editOf({syntax.rangeOf(*elements.back()), {}}));
    if (const Range sign = syntax.tokenBefore(range.begin);
        initializesVariable && syntax.text(sign) == "=")
      edits.push_back(editOf({sign, {}}));
  }
  return edits;
}

} // namespace cureduce::transforms::general
