// Turns what the kernel loads into scalar arguments, and its wrong store into `*out = ...`, so that
// the buffers and the arithmetic on their indices go.

#include "kernel/case/inputs.h"
#include "transforms/guided/narrower.h"
#include "transforms/guided/observed.h"
#include "transforms/syntax/thread_index.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::guided {
namespace {

using namespace clang;

/// Whether it is a part of a parameter, of a global, or of what a pointer leads to.
bool isInput(const Expr& expression) {
  const Expr* base = nullptr;
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(&expression))
    base = element->getBase();
  else if (const auto* member = dyn_cast<MemberExpr>(&expression))
    base = member->getBase();
  else if (const auto* load = dyn_cast<UnaryOperator>(&expression);
           load && load->getOpcode() == UO_Deref)
    base = load->getSubExpr();
  if (base == nullptr)
    return false;
  base = base->IgnoreParenImpCasts();
  if (const VarDecl* variable = variableNamedBy(*base))
    return isa<ParmVarDecl>(variable) || !variable->isLocalVarDecl() ||
           variable->getType()->isPointerType();
  return isInput(*base);
}

/// Whether it is arithmetic on nothing but literals and thread indices.
bool isPosition(const Expr& expression, const std::vector<IndexUse>& indices) {
  const Expr* inner = expression.IgnoreParenCasts();
  if (const auto* operation = dyn_cast<BinaryOperator>(inner))
    return isPosition(*operation->getLHS(), indices) && isPosition(*operation->getRHS(), indices);
  return isa<IntegerLiteral>(inner) ||
         std::ranges::count(indices, inner, &IndexUse::expression) != 0;
}

/// What wrote the wrong element, or printed the wrong text, in a lone thread.
const Stmt* wrongStatementOf(const Subject& subject, const Narrower& narrower) {
  const std::set<Point>& writes = subject.observations.trace.wrongWrites;
  if (writes.empty() || subject.kernelCase.launch.threads() > 1)
    return nullptr;
  return narrower.parts()[narrower.parts().at(writes.begin()->offset)].statement;
}

const Expr* asOutput(const Subject& subject, const Narrower& narrower, const Expr& expression) {
  const Expr* value = subject.syntax.written(expression.IgnoreParenImpCasts());
  return value != nullptr && narrower.canBeOutput(*value) ? value : nullptr;
}

/// The value of the assignment that wrote the wrong element, unless that is `*p = ...` already.
const Expr* wrongValueOf(const Subject& subject, const Narrower& narrower) {
  const auto* store = dyn_cast_or_null<BinaryOperator>(wrongStatementOf(subject, narrower));
  if (store == nullptr || store->getOpcode() != BO_Assign ||
      (isa<UnaryOperator>(store->getLHS()) && subject.observations.wrongElement->byteOffset == 0))
    return nullptr;
  return asOutput(subject, narrower, *store->getRHS());
}

/// Any argument of the wrong call of `printf` may be the wrong one, so each gets a plan.
void addPrintedValues(const Subject& subject, const Narrower& narrower, std::vector<Plan>& plans) {
  const auto* call = dyn_cast_or_null<CallExpr>(wrongStatementOf(subject, narrower));
  if (call == nullptr || subject.observations.wrongElement->buffer != printedName)
    return;
  for (const Expr* argument : call->arguments())
    if (const Expr* value = asOutput(subject, narrower, *argument))
      plans.push_back({.output = value});
}

} // namespace

Edits passInputs(const Subject& subject) {
  const std::optional<Narrower> narrower = Narrower::afterSlicing(subject);
  if (!narrower)
    return {};
  const Expr* output = wrongValueOf(subject, *narrower);
  const std::vector<IndexUse> indices = indexUsesOf(subject.syntax);
  const bool isAlone = subject.kernelCase.launch.threads() == 1;
  std::vector<Plan> plans;
  for (const bool withPositions : {isAlone, false}) {
    const auto isPassed = [&](const Expr& expression) {
      return isInKernel(subject, expression) && &expression != output &&
             (isPosition(expression, indices) ? withPositions : isInput(expression));
    };
    if (std::vector<const Expr*> inputs = outermostValues(subject, isPassed); !inputs.empty())
      plans.push_back({.output = output, .arguments = std::move(inputs)});
  }
  if (output != nullptr)
    plans.push_back({.output = output});
  addPrintedValues(subject, *narrower, plans);
  return narrower->editsFor(plans);
}

} // namespace cureduce::transforms::guided
