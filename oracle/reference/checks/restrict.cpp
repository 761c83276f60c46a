// Follows the labelled `__restrict__` pointers, and watches each access within their scopes.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/labels.h"
#include "oracle/reference/observers/restrict_checker.h"

namespace cureduce::checks {
namespace {

/// The functions that open a scope, and all that they may call.
llvm::SetVector<llvm::Function*> functionsInScope(llvm::Module& module, const Carriers& carriers) {
  const std::string opens =
      fmt::format("{}.{}", RestrictChecker::channel, RestrictChecker::openEvent);
  llvm::SetVector<llvm::Function*> functions;
  for (llvm::Function& function : module)
    if (llvm::any_of(llvm::instructions(function),
                     [&](const llvm::Instruction& step) { return markerNameOf(step) == opens; }))
      functions.insert(&function);
  for (std::size_t next = 0; next < functions.size(); ++next)
    for (const llvm::CallInst* call : allOf<llvm::CallInst>(*functions[next]))
      functions.insert_range(carriers.calleesOf(*call));
  return functions;
}

} // namespace

void checkRestrict(Instrumenter& instrumenter, RestrictPlan plan) {
  if (plan.pointers.empty())
    return;
  ProvenanceTracker tracker(
      instrumenter.module(),
      {.channel = RestrictChecker::channel,
       .ofLabel =
           [&](llvm::IRBuilderBase& builder, llvm::CallInst& label) {
             llvm::Value* pointer = label.getArgOperand(0);
             return tracker.ask(builder, RestrictChecker::linkEvent,
                                {builder.getInt32(numberOf(label)), pointer, tracker.of(*pointer)});
           },
       .startsInMemory = plan.hasHolders});
  for (llvm::Function* function : functionsInScope(instrumenter.module(), tracker.carriers()))
    plan.hasOpaqueAccesses |= watchAccesses(tracker, *function);
  std::move(tracker).finish();
  instrumenter.observe<RestrictChecker>(std::move(plan));
}

} // namespace cureduce::checks
