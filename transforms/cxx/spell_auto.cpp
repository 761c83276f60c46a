// Writes the type that `auto` stands for, where that is one word: widths and signs matter to a bug.

#include "transforms/rewrite/code.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cxx {

Edits spellAutos(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  std::set<Range> seen;
  for (const auto* variable : syntax.all<clang::VarDecl>()) {
    const clang::AutoType* deduced = variable->getType()->getContainedAutoType();
    const auto keyword = syntax.rangeOf(clang::SourceRange(variable->getTypeSpecStartLoc()));
    if (!deduced || deduced->getDeducedType().isNull() ||
        !deduced->getDeducedType()->isArithmeticType() || !keyword ||
        syntax.text(*keyword) != "auto" || !seen.insert(*keyword).second)
      continue;
    if (const Pieces type = join(spell(syntax, deduced->getDeducedType()));
        tokenCount(syntax, type) == 1)
      edits.push_back(editOf({*keyword, type}));
  }
  return edits;
}

} // namespace cureduce::transforms::cxx
