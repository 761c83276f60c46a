// Turns `p[i]` into `*p`, `p[i].x` into `p->x`, and `*(p + i)` into `p[i]`.

#include "transforms/rewrite/conversions.h"
#include "transforms/syntax/navigation.h"
#include "transforms/transform.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

Replacement asFirstElement(const Syntax& syntax, const ArraySubscriptExpr& element) {
  const Code pointer = codeOf(syntax, *element.getLHS());
  if (const auto* member = dyn_cast_or_null<MemberExpr>(syntax.parentOf(element));
      member && !member->isArrow()) {
    const Range range = syntax.rangeOf(element);
    return {{range.begin, syntax.tokenAfter(range.end).end},
            join(asOperand(pointer, Precedence::Postfix), "->")};
  }
  return replaceExpression(syntax, element, prefixed("*", pointer));
}

std::optional<Replacement> asSubscript(const Syntax& syntax, const UnaryOperator& dereference) {
  const auto* sum = dyn_cast<BinaryOperator>(dereference.getSubExpr()->IgnoreParens());
  if (dereference.getOpcode() != UO_Deref || !sum || sum->getOpcode() != BO_Add ||
      !sum->getLHS()->getType()->isPointerType())
    return std::nullopt;
  return replaceExpression(syntax, dereference,
                           {join(asOperand(codeOf(syntax, *sum->getLHS()), Precedence::Postfix),
                                 "[", codeOf(syntax, *sum->getRHS()).pieces, "]")});
}

std::optional<Replacement> simplified(const Syntax& syntax, const Expr& expression) {
  if (const auto* operation = dyn_cast<UnaryOperator>(&expression))
    return asSubscript(syntax, *operation);
  // An array keeps its subscripts, so that it can still be split into scalars.
  const auto* element = dyn_cast<ArraySubscriptExpr>(&expression);
  if (element && writtenTypeOf(syntax, *element->getLHS())->isPointerType())
    return asFirstElement(syntax, *element);
  return std::nullopt;
}

} // namespace

Edits simplifySubscripts(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const Expr* expression : syntax.expressions())
    if (std::optional<Replacement> replacement = simplified(syntax, *expression);
        replacement && tokensSaved(syntax, *replacement) > 0 && !isInAssembly(syntax, *expression))
      edits.push_back(editOf(std::move(*replacement)));
  return edits;
}

} // namespace cureduce::transforms::general
