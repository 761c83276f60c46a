// Stores a computed index in place of the element that it selects: `++bins[a >> 4]` becomes
// `*bins = a >> 4`. Where the index is what goes wrong, the reproducer then prints it, and does not
// write outside its buffer.

#include "transforms/rewrite/arguments.h"
#include "transforms/rewrite/edits.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {

using namespace clang;

Edits storeIndices(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const ArraySubscriptExpr* element : syntax.all<ArraySubscriptExpr>()) {
    const VarDecl* buffer = variableNamedBy(*element->getBase());
    const Expr* index = element->getIdx()->IgnoreParenImpCasts();
    if (!buffer || !isKernelParameter(syntax, *buffer) || !element->getType()->isArithmeticType() ||
        element->getType().isConstQualified() || accessOf(syntax, *element) == Access::Read ||
        !isa<BinaryOperator, CallExpr, ConditionalOperator>(index))
      continue;
    const Expr* whole = element;
    while (const auto* outer = dyn_cast_or_null<Expr>(syntax.parentOf(*whole)))
      whole = outer;
    if (syntax.isStatement(*whole))
      edits.push_back(
          editOf(replaceExpression(syntax, *whole,
                                   binary(prefixed("*", codeOf(syntax, *element->getBase())),
                                          BO_Assign, codeOf(syntax, *index)))));
  }
  return edits;
}

} // namespace cureduce::transforms::general
