// A loop around `atomicCAS` starts from a plain read, as CUDA's own guide writes it. A stale value
// only costs another round, so the read is no race. As an atomic, it still gets its marks.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/source_walk.h"

namespace cureduce::checks {
namespace {

/// Whether both are one value, or the same arithmetic on the same values.
bool areAlike(const llvm::Value* one, const llvm::Value* other) {
  if (one == other)
    return true;
  const auto* first = llvm::dyn_cast<llvm::Instruction>(one);
  const auto* second = llvm::dyn_cast<llvm::Instruction>(other);
  return first != nullptr && second != nullptr &&
         llvm::isa<llvm::GetElementPtrInst, llvm::CastInst, llvm::BinaryOperator>(first) &&
         first->isSameOperationAs(second) &&
         std::ranges::equal(first->operand_values(), second->operand_values(), areAlike);
}

bool isCompareAndSwap(const llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  return callee != nullptr && !isUserCode(*callee) && callee->getName().contains("atomicCAS");
}

void acceptGuessOf(llvm::CallInst& swap) {
  const auto* expected = llvm::dyn_cast<llvm::PHINode>(swap.getArgOperand(1));
  if (expected == nullptr)
    return;
  for (llvm::Value* guess : expected->incoming_values())
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(guess))
      if (areAlike(load->getPointerOperand(), swap.getArgOperand(0))) {
        load->setAtomic(llvm::AtomicOrdering::Monotonic);
        // Like the swap itself, it takes a float as its bits.
        load->setMetadata(llvm::LLVMContext::MD_tbaa, nullptr);
      }
}

} // namespace

void acceptFirstGuesses(Instrumenter& instrumenter) {
  for (const UserFunction& function : instrumenter.functions())
    for (llvm::CallInst* call : allOf<llvm::CallInst>(function.ir))
      if (isCompareAndSwap(*call))
        acceptGuessOf(*call);
}

} // namespace cureduce::checks
