// Drops the zero of `0 - x`, and turns `!(a < b)` into `a >= b`.

#include "transforms/general/places.h"
#include "transforms/rewrite/edits.h"
#include "transforms/transform.h"

namespace cureduce::transforms::general {

using namespace clang;

Edits simplifyNegations(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const Expr* place : valuePlaces(syntax)) {
    const Range range = syntax.rangeOf(*place);
    if (const auto* difference = dyn_cast<BinaryOperator>(place);
        difference && difference->getOpcode() == BO_Sub && syntax.text(range).starts_with('0') &&
        syntax.text(syntax.rangeOf(*difference->getLHS())) == "0")
      edits.push_back(editOf({syntax.tokenAfter(range.begin), {}}));
    if (const auto* negation = dyn_cast<UnaryOperator>(place);
        negation && negation->getOpcode() == UO_LNot)
      if (Edit edit =
              editOf(replaceExpression(syntax, *place, negated(syntax, *negation->getSubExpr())));
          savesTokens(syntax, edit))
        edits.push_back(std::move(edit));
  }
  return edits;
}

} // namespace cureduce::transforms::general
