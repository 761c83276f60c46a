// Writes the values of the toolkit's macros, such as `INT_MAX`, so that their header can go.

#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/literals.h"

namespace cureduce::transforms::cxx {

Edits expandMacros(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edit edit;
  for (const clang::Expr* macro : syntax.expressions()) {
    if (!macro->getBeginLoc().isMacroID() || syntax.tokensIn(syntax.rangeOf(*macro)).size() != 1 ||
        syntax.ast().getSourceManager().isMacroArgExpansion(macro->getBeginLoc()))
      continue;
    if (const auto bits = constantOf(syntax, *macro))
      if (const std::optional<Code> literal = literalOf(syntax, macro->getType(), *bits))
        edit.replacements.push_back(replaceExpression(syntax, *macro, *literal));
  }
  return unlessEmpty(std::move(edit));
}

} // namespace cureduce::transforms::cxx
