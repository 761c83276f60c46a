// Twins that tell the compiler to unroll a loop, or not to.

#include "transforms/rewrite/code.h"
#include "transforms/syntax/navigation.h"
#include "transforms/transform.h"
#include "transforms/twins/places.h"

namespace cureduce::transforms::twins {
namespace {

Edits withPragma(const Syntax& syntax, const std::string& pragma) {
  Edits edits;
  for (const clang::Stmt* statement : syntax.statements()) {
    if (const auto* attributed = llvm::dyn_cast<clang::AttributedStmt>(statement))
      statement = attributed->getSubStmt();
    if (!loopBodyOf(*statement))
      continue;
    const std::uint32_t begin = syntax.rangeOf(*statement).begin;
    const auto own =
        std::ranges::find(syntax.directives(), syntax.tokenBefore(begin).end, &Range::end);
    if (own == syntax.directives().end())
      edits.push_back(editOf(linesBefore(syntax, begin, pragma)));
    else if (syntax.text(*own) != pragma)
      edits.push_back(Edit().replace(*own, {pragma}));
  }
  return edits;
}

} // namespace

Edits keepLoopsRolled(const Subject& subject) {
  return withPragma(subject.syntax, "#pragma unroll 1");
}

Edits unrollLoopsFully(const Subject& subject) {
  return withPragma(subject.syntax, "#pragma unroll");
}

} // namespace cureduce::transforms::twins
