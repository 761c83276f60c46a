#include "transforms/general/places.h"

#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {

using namespace clang;

std::vector<const Expr*> valuePlaces(const Syntax& syntax) {
  std::vector<const Expr*> places;
  for (const Expr* expression : syntax.expressions()) {
    const QualType type = expression->getType();
    if (isa<ParenExpr, InitListExpr, DesignatedInitExpr, LambdaExpr>(expression) ||
        type->isVoidType() || type->isPlaceholderType() || !isRead(syntax, *expression))
      continue;
    if (!isDiscarded(syntax, *expression) && !mustBeConstant(syntax, *expression) &&
        !isInAssembly(syntax, *expression))
      places.push_back(expression);
  }
  return places;
}

} // namespace cureduce::transforms::general
