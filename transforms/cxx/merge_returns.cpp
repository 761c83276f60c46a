// `if (c) return a; return b;` becomes `return c ? a : b;`, which can be inlined as an expression.

#include "transforms/rewrite/conversions.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cxx {
namespace {

using namespace clang;

/// The value of a statement that only returns one.
const Expr* returnedBy(const Stmt* statement) {
  if (const auto* block = dyn_cast_or_null<CompoundStmt>(statement); block && block->size() == 1)
    statement = block->body_front();
  const auto* exit = dyn_cast_or_null<ReturnStmt>(statement);
  return exit ? exit->getRetValue() : nullptr;
}

/// What runs when the condition is false.
const Stmt* alternativeTo(const Syntax& syntax, const IfStmt& branch) {
  const auto* block = dyn_cast_or_null<CompoundStmt>(syntax.parentOf(branch));
  if (branch.getElse() || !block || block->body_back() == &branch)
    return branch.getElse();
  return *std::next(llvm::find(block->body(), &branch));
}

} // namespace

Edits mergeReturns(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const IfStmt* branch : syntax.all<IfStmt>()) {
    if (branch->isConstexpr() || branch->getInit() || branch->getConditionVariable() ||
        !returnedBy(branch->getThen()))
      continue;
    const Stmt* alternative = alternativeTo(syntax, *branch);
    const QualType type = syntax.functionOf(*branch)->getReturnType();
    if (!returnedBy(alternative) || type->isDependentType())
      continue;
    const auto valueOf = [&](const Stmt* statement) {
      return asOperand(convertedCode(syntax, *returnedBy(statement), type, Substitution(syntax)),
                       Precedence::Assignment);
    };
    edits.push_back(editOf(
        {{syntax.statementRange(*branch).begin, syntax.statementRange(*alternative).end},
         join("return ", asOperand(codeOf(syntax, *branch->getCond()), Precedence::LogicalOr),
              " ? ", valueOf(branch->getThen()), " : ", valueOf(alternative), ";")}));
  }
  return edits;
}

} // namespace cureduce::transforms::cxx
