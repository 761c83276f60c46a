// Turns what the kernel loads into scalar arguments, and its wrong store into `*out = ...`, so that
// the buffers and the arithmetic on their indices go.

#include "transforms/guided/guided.h"
#include "transforms/guided/narrower.h"
#include "transforms/guided/observed.h"
#include "transforms/uses.h"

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

/// The value of the assignment that wrote the wrong element, unless that is `*p = ...` already.
const Expr* wrongValueOf(const Subject& subject, const Narrower& narrower) {
  const std::set<Point>& writes = subject.observations.trace.wrongWrites;
  if (writes.empty() || subject.kernelCase.launch.threads() > 1)
    return nullptr;
  const Part& part = narrower.parts()[narrower.parts().at(writes.begin()->offset)];
  const auto* store = dyn_cast_or_null<BinaryOperator>(part.statement);
  if (store == nullptr || store->getOpcode() != BO_Assign ||
      (isa<UnaryOperator>(store->getLHS()) && subject.observations.wrongElement->byteOffset == 0))
    return nullptr;
  const Expr* value = subject.syntax.written(store->getRHS()->IgnoreParenImpCasts());
  return value != nullptr && narrower.canBeOutput(*value) ? value : nullptr;
}

} // namespace

Edits passInputs(const Subject& subject) {
  const std::optional<Narrower> narrower = Narrower::afterSlicing(subject);
  if (!narrower)
    return {};
  const Expr* output = wrongValueOf(subject, *narrower);
  const std::vector<const Expr*> inputs = outermostValues(subject, [&](const Expr& expression) {
    return isInput(expression) && isInKernel(subject, expression) && &expression != output;
  });
  std::vector<Plan> plans;
  if (!inputs.empty())
    plans.push_back({.output = output, .arguments = inputs});
  if (output != nullptr)
    plans.push_back({.output = output});
  return narrower->editsFor(plans);
}

} // namespace cureduce::transforms::guided
