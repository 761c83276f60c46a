#include "transforms/general/counted_loop.h"

#include "transforms/rewrite/literals.h"
#include "transforms/rewrite/statements.h"
#include "transforms/rewrite/substitution.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

/// Only small numbers, so that no sum or product of them overflows.
std::optional<std::int64_t> smallConstantOf(const Syntax& syntax, const Expr& expression) {
  Expr::EvalResult result;
  if (expression.isInstantiationDependent() || !expression.EvaluateAsInt(result, syntax.ast()))
    return std::nullopt;
  const std::optional<std::int64_t> value = result.Val.getInt().tryExtValue();
  return value && llvm::isInt<31>(*value) ? value : std::nullopt;
}

std::optional<std::int64_t> stepOf(const Syntax& syntax, const Expr& change,
                                   const VarDecl& counter) {
  if (const auto* unary = dyn_cast<UnaryOperator>(&change))
    if (unary->isIncrementDecrementOp() && variableNamedBy(*unary->getSubExpr()) == &counter)
      return unary->isIncrementOp() ? 1 : -1;
  const auto* compound = dyn_cast<CompoundAssignOperator>(&change);
  if (!compound || variableNamedBy(*compound->getLHS()) != &counter)
    return std::nullopt;
  const std::int64_t amount = smallConstantOf(syntax, *compound->getRHS()).value_or(0);
  if (amount == 0 ||
      (compound->getOpcode() != BO_AddAssign && compound->getOpcode() != BO_SubAssign))
    return std::nullopt;
  return compound->getOpcode() == BO_AddAssign ? amount : -amount;
}

std::optional<std::int64_t> tripsOf(BinaryOperatorKind test, std::int64_t distance,
                                    std::int64_t step) {
  if (test == BO_NE)
    return distance % step == 0 && distance / step >= 0 ? std::optional(distance / step)
                                                        : std::nullopt;
  if ((test == BO_LT || test == BO_LE) != (step > 0))
    return std::nullopt;
  const std::int64_t span = (step > 0 ? distance : -distance) + (test == BO_LE || test == BO_GE);
  return llvm::divideCeilSigned(std::max<std::int64_t>(span, 0), std::abs(step));
}

std::optional<CountedLoop> asCounted(const Syntax& syntax, const ForStmt& loop) {
  const auto* head = dyn_cast_or_null<DeclStmt>(loop.getInit());
  const auto* counter =
      head && head->isSingleDecl() ? dyn_cast<VarDecl>(head->getSingleDecl()) : nullptr;
  const auto* test = dyn_cast_or_null<BinaryOperator>(loop.getCond());
  if (!counter || !syntax.written(counter->getInit()) || !counter->getType()->isIntegerType() ||
      !loop.getInc() || !test || (!test->isRelationalOp() && test->getOpcode() != BO_NE) ||
      variableNamedBy(*test->getLHS()) != counter)
    return std::nullopt;
  const std::optional<std::int64_t> step = stepOf(syntax, *loop.getInc(), *counter);
  const auto changesInBody = [&](const Expr* use) {
    return syntax.rangeOf(*loop.getBody()).contains(syntax.rangeOf(*use)) && !isRead(syntax, *use);
  };
  if (!step || std::ranges::any_of(syntax.usesOf(*counter), changesInBody))
    return std::nullopt;

  CountedLoop counted{&loop, counter, test, *step, smallConstantOf(syntax, *counter->getInit())};
  if (const auto bound = smallConstantOf(syntax, *test->getRHS()); bound && counted.first)
    counted.trips = tripsOf(test->getOpcode(), *bound - *counted.first, *step);
  return counted;
}

} // namespace

std::vector<CountedLoop> countedLoopsIn(const Syntax& syntax) {
  std::vector<CountedLoop> loops;
  for (const ForStmt* loop : syntax.all<ForStmt>())
    if (const std::optional<CountedLoop> counted = asCounted(syntax, *loop))
      loops.push_back(*counted);
  return loops;
}

std::optional<Pieces> passOf(const Syntax& syntax, const CountedLoop& counted, std::int64_t trip) {
  const Stmt& body = *counted.loop->getBody();
  Substitution numbered(syntax);
  bool declares = false;
  for (const Stmt* node : nodesIn(syntax, body)) {
    if (isa<LabelStmt>(node) ||
        (isa<BreakStmt, ContinueStmt>(node) && targetOf(syntax, *node) == counted.loop))
      return std::nullopt;
    declares |= isa<DeclStmt>(node) && syntax.parentOf(*node) == &body;
    const auto* use = dyn_cast<DeclRefExpr>(node);
    if (!use || use->getDecl() != counted.counter)
      continue;
    const std::optional<Code> number =
        literalFor(syntax, *use, *counted.first + trip * counted.step);
    if (!number || isa<LambdaExpr>(syntax.parentOf(*use)))
      return std::nullopt;
    Replacement replacement = replaceExpression(syntax, *use, *number);
    numbered.replace(replacement.range, std::move(replacement.pieces));
  }
  return join(numbered.copy(declares ? syntax.rangeOf(body) : contentsOf(syntax, body)), "\n");
}

std::string counterOn(const CountedLoop& counted, std::int64_t trip) {
  return std::to_string(*counted.first + trip * counted.step);
}

} // namespace cureduce::transforms::general
