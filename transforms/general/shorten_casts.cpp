// Writes all casts in their shortest form: `(int)a` for `static_cast<int>(a)`, and `int(a + b)`
// for `(int)(a + b)`.

#include "transforms/rewrite/conversions.h"
#include "transforms/rewrite/edits.h"
#include "transforms/syntax/navigation.h"

namespace cureduce::transforms::general {

using namespace clang;

Edits shortenCasts(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edit edit;
  for (const ExplicitCastExpr* conversion : syntax.all<ExplicitCastExpr>()) {
    const Expr* operand = syntax.written(conversion->getSubExpr());
    const QualType type = conversion->getTypeAsWritten();
    if (!operand || isa<CXXFunctionalCastExpr, BuiltinBitCastExpr>(conversion) ||
        syntax.isStatement(*conversion) || isInAssembly(syntax, *conversion))
      continue;
    const Code shortest = shortestCastTo(syntax, type, codeOf(syntax, *operand));
    if (Replacement replacement = replaceExpression(syntax, *conversion, shortest);
        tokensSaved(syntax, replacement) > 0)
      edit.replacements.push_back(std::move(replacement));
  }
  return unlessEmpty(std::move(edit));
}

} // namespace cureduce::transforms::general
