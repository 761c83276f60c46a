// Replaces each expression that the compiler can work out by its value.

#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/literals.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {

using namespace clang;

Edits foldConstants(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  Range folded;
  for (const Expr* expression : syntax.expressions()) {
    if (folded.contains(syntax.rangeOf(*expression)) || isa<InitListExpr>(expression) ||
        !isRead(syntax, *expression) || isInAssembly(syntax, *expression))
      continue;
    const std::optional<std::uint64_t> bits = constantOf(syntax, *expression);
    const std::optional<Code> literal =
        bits ? literalFor(syntax, *expression, *bits) : std::nullopt;
    if (!literal)
      continue;
    if (Edit edit = editOf(replaceExpression(syntax, *expression, *literal));
        savesTokens(syntax, edit)) {
      folded = syntax.rangeOf(*expression);
      edits.push_back(std::move(edit));
    }
  }
  return edits;
}

} // namespace cureduce::transforms::general
