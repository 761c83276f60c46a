// Drops all parentheses that precedence does not need. The compiled code stays the same, so one
// edit does it.

#include "transforms/rewrite/edits.h"
#include "transforms/syntax/navigation.h"

namespace cureduce::transforms::general {

using namespace clang;

Edits dropParentheses(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edit edit;
  for (const ParenExpr* parentheses : syntax.all<ParenExpr>()) {
    const Stmt* parent = syntax.parentOf(*parentheses);
    if (isa_and_nonnull<ParenExpr, UnaryExprOrTypeTraitExpr>(parent) ||
        isInAssembly(syntax, *parentheses))
      continue;
    Replacement bare = replaceExpression(syntax, *parentheses, codeOf(syntax, *parentheses));
    if (tokensSaved(syntax, bare) > 0)
      edit.replacements.push_back(std::move(bare));
  }
  return unlessEmpty(std::move(edit));
}

} // namespace cureduce::transforms::general
