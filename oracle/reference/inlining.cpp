#include "oracle/reference/inlining.h"

#include "oracle/reference/locations.h"
#include "oracle/reference/markers.h"

#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace cureduce {
namespace {

/// In instructions. Each copy of a larger function costs more to compile than its calls do to run.
constexpr unsigned smallFunction = 40;
constexpr unsigned largestCaller = 50'000;

struct PendingCall {
  llvm::WeakVH call;
  /// The functions whose inlining brought the call here.
  std::vector<const llvm::Function*> through;
};

/// The back end pays for each block, and checks and inlining leave long chains of them.
void mergeBlocks(llvm::Function& function) {
  llvm::removeUnreachableBlocks(function);
  for (llvm::BasicBlock& block : llvm::make_early_inc_range(function))
    llvm::MergeBlockIntoPredecessor(&block);
}

/// With the calls that they bring along, short of recursion.
void inlineSmallLibraryCalls(llvm::Function& caller) {
  std::vector<PendingCall> pending;
  for (llvm::Instruction& instruction : llvm::instructions(caller))
    if (llvm::isa<llvm::CallInst>(instruction))
      pending.push_back({&instruction, {&caller}});
  for (unsigned size = caller.getInstructionCount(); !pending.empty() && size < largestCaller;) {
    auto [handle, through] = std::move(pending.back());
    pending.pop_back();
    auto* call = llvm::cast_or_null<llvm::CallBase>(handle);
    const llvm::Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
    if (callee == nullptr || callee->isDeclaration() || llvm::is_contained(through, callee) ||
        isUserCode(*callee) || isSealed(*callee) || callee->getInstructionCount() > smallFunction)
      continue;
    llvm::InlineFunctionInfo result;
    llvm::InlineFunction(*call, result, false, nullptr, /*InsertLifetime=*/false);
    size += callee->getInstructionCount();
    through.push_back(callee);
    for (llvm::CallBase* inner : result.InlinedCallSites)
      pending.push_back({inner, through});
  }
}

/// Callees come first, so that each is at its final size when it is measured.
void flatten(llvm::Function& function, llvm::SmallPtrSetImpl<const llvm::Function*>& seen) {
  if (function.isDeclaration() || !seen.insert(&function).second)
    return;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction))
      if (llvm::Function* callee = call->getCalledFunction())
        flatten(*callee, seen);
  inlineSmallLibraryCalls(function);
  promoteScalars(function);
  mergeBlocks(function);
}

} // namespace

bool isPlainScalar(const llvm::AllocaInst& local) {
  const llvm::Type* type = local.getAllocatedType();
  return type->isIntOrPtrTy() && !type->isIntegerTy(8) && !local.isArrayAllocation() &&
         llvm::isAllocaPromotable(&local);
}

void promoteScalars(llvm::Function& function, bool (*isWanted)(const llvm::AllocaInst&)) {
  std::vector<llvm::AllocaInst*> scalars;
  for (llvm::Instruction& instruction : function.getEntryBlock())
    if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      if (isWanted(*local))
        scalars.push_back(local);
  if (scalars.empty())
    return;
  llvm::DominatorTree dominators(function);
  llvm::PromoteMemToReg(scalars, dominators);
}

void inlineLibraryCalls(llvm::Module& module) {
  llvm::SmallPtrSet<const llvm::Function*, 32> seen;
  for (llvm::Function& function : module)
    flatten(function, seen);
  for (llvm::Function& function : module)
    keepOnlyUserLocations(function);
}

} // namespace cureduce
