#include "transforms/repairs/sites.h"

#include "transforms/syntax/uses.h"

namespace cureduce::transforms::repairs {
namespace {

using namespace clang;

bool isAt(const Subject& subject, const Stmt& node, Location location) {
  const Source& source = subject.kernelCase.source;
  const Range range = subject.syntax.rangeOf(node);
  if (location.line > 0 && location.column > 0)
    return range.contains(source.offsetOf(location));
  return source.locationOf(range.begin).line <= location.line &&
         location.line <= source.locationOf(range.end).line;
}

bool isAccess(const Expr& expression) {
  const auto* operation = dyn_cast<UnaryOperator>(&expression);
  const auto* member = dyn_cast<MemberExpr>(&expression);
  const auto* conversion = dyn_cast<ExplicitCastExpr>(&expression);
  return isa<ArraySubscriptExpr>(expression) || (operation && operation->getOpcode() == UO_Deref) ||
         (member && member->isArrow() && !member->isImplicitAccess()) ||
         (conversion && conversion->isLValue());
}

} // namespace

std::vector<Finding> findingsOf(const Subject& subject, std::initializer_list<FindingKind> kinds) {
  std::vector<Finding> found = subject.findings;
  std::erase_if(found,
                [&](const Finding& finding) { return !llvm::is_contained(kinds, finding.kind); });
  return found;
}

std::vector<const Expr*> expressionsAt(const Subject& subject, Location location) {
  std::vector<const Expr*> found;
  for (const Expr* expression : llvm::reverse(subject.syntax.expressions()))
    if (isAt(subject, *expression, location))
      found.push_back(expression);
  return found;
}

const Stmt* statementAt(const Subject& subject, Location location) {
  for (const Stmt* statement : llvm::reverse(subject.syntax.statements()))
    if (isAt(subject, *statement, location))
      return statement;
  return nullptr;
}

Location locationOf(const Subject& subject, const Stmt& node) {
  return subject.kernelCase.source.locationOf(subject.syntax.rangeOf(node).begin);
}

std::vector<const Expr*> accessesAt(const Subject& subject, Location location) {
  const Syntax& syntax = subject.syntax;
  llvm::SetVector<const Expr*> accesses;
  for (const Expr* expression : expressionsAt(subject, location)) {
    // A store has the location of its operator.
    const auto* operation = dyn_cast<BinaryOperator>(expression);
    const auto* step = dyn_cast<UnaryOperator>(expression);
    if (operation && operation->isAssignmentOp())
      expression = operation->getLHS()->IgnoreParens();
    else if (step && step->isIncrementDecrementOp())
      expression = step->getSubExpr()->IgnoreParens();
    if (isAccess(*expression))
      accesses.insert(&wholeAccess(syntax, *expression));
  }
  return {accesses.begin(), accesses.end()};
}

} // namespace cureduce::transforms::repairs
