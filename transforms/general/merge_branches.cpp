// Turns an `if` that only assigns into a conditional value: `if (c) x = a;` becomes
// `x = c ? a : x;`. The compiler makes the same code of both, and a value can be moved.

#include "transforms/rewrite/code.h"
#include "transforms/transform.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

const BinaryOperator* assignmentIn(const Syntax& syntax, const Stmt* branch) {
  const auto* store = dyn_cast_or_null<BinaryOperator>(syntax.written(branch));
  return store && store->getOpcode() == BO_Assign && !isa<InitListExpr>(store->getRHS()) ? store
                                                                                         : nullptr;
}

/// What the target holds where the condition is false; null where that is no one expression.
const Expr* otherValueOf(const Syntax& syntax, const IfStmt& branch, const Expr& target) {
  if (!branch.getElse())
    return &target;
  const BinaryOperator* store = assignmentIn(syntax, branch.getElse());
  return store && spelledAlike(syntax, syntax.rangeOf(*store->getLHS()), syntax.rangeOf(target))
             ? store->getRHS()
             : nullptr;
}

} // namespace

Edits mergeBranches(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const IfStmt* branch : syntax.all<IfStmt>()) {
    const BinaryOperator* store = assignmentIn(syntax, branch->getThen());
    if (!store || branch->getInit() || branch->getConditionVariable() ||
        !store->getType()->isArithmeticType())
      continue;
    const auto operand = [&](const Expr* value, Precedence needed = Precedence::Assignment) {
      return asOperand(codeOf(syntax, *value), needed);
    };
    if (const Expr* other = otherValueOf(syntax, *branch, *store->getLHS()))
      edits.push_back(editOf(
          {syntax.statementRange(*branch),
           join(operand(store->getLHS()), " = ", operand(branch->getCond(), Precedence::LogicalOr),
                " ? ", operand(store->getRHS()), " : ", operand(other), ";")}));
  }
  return edits;
}

} // namespace cureduce::transforms::general
