#include "oracle/reference/instrument/accesses.h"

#include "oracle/reference/instrument/source_walk.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>

namespace cureduce::checks {

std::uint64_t MemoryAccess::fixedSize() const {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(size);
  return constant == nullptr ? 0 : constant->getZExtValue();
}

llvm::Value* MemoryAccess::object() const {
  return llvm::getUnderlyingObject(pointer, /*MaxLookup=*/0);
}

std::vector<MemoryAccess> accessesOf(llvm::ArrayRef<llvm::Instruction*> instructions) {
  std::vector<MemoryAccess> accesses;
  for (llvm::Instruction* instruction : instructions) {
    if (llvm::Value* pointer = llvm::getLoadStorePointerOperand(instruction)) {
      llvm::Value* size = llvm::ConstantInt::get(
          llvm::Type::getInt64Ty(instruction->getContext()),
          instruction->getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(instruction)));
      accesses.push_back({*instruction, pointer, size, llvm::getLoadStoreAlignment(instruction),
                          llvm::isa<llvm::StoreInst>(instruction)});
    }
    if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(instruction))
      accesses.push_back({*copy, copy->getRawSource(), copy->getLength(),
                          copy->getSourceAlign().valueOrOne(), false});
    if (auto* fill = llvm::dyn_cast<llvm::MemIntrinsic>(instruction))
      accesses.push_back(
          {*fill, fill->getRawDest(), fill->getLength(), fill->getDestAlign().valueOrOne(), true});
  }
  return accesses;
}

std::vector<MemoryAccess> accessesOf(llvm::Function& function) {
  return accessesOf(allOf<llvm::Instruction>(function));
}

std::vector<MemoryAccess> accessesWithAtomicsOf(llvm::Function& function) {
  std::vector<MemoryAccess> accesses = accessesOf(function);
  for (llvm::Instruction& step : llvm::instructions(function))
    if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(step)) {
      const std::uint64_t size =
          step.getDataLayout().getTypeStoreSize(step.getOperand(1)->getType());
      accesses.push_back({step, step.getOperand(0),
                          llvm::ConstantInt::get(llvm::Type::getInt64Ty(step.getContext()), size),
                          llvm::Align(size), true});
    }
  return accesses;
}

std::vector<llvm::GlobalVariable*> dynamicSharedArraysOf(llvm::Module& module) {
  constexpr unsigned sharedSpace = 3;
  std::vector<llvm::GlobalVariable*> arrays;
  for (llvm::GlobalVariable& global : module.globals())
    if (global.isDeclaration() && global.getAddressSpace() == sharedSpace && !global.use_empty())
      arrays.push_back(&global);
  return arrays;
}

llvm::Value* pointersDiffer(llvm::Instruction& place, llvm::Value* first, llvm::Value* second) {
  llvm::IRBuilder<> builder(&place);
  if (first == second)
    return builder.getFalse();
  const llvm::Value* one = llvm::getUnderlyingObject(first);
  const llvm::Value* other = llvm::getUnderlyingObject(second);
  if (first->getType() != second->getType() ||
      (one != other && llvm::isIdentifiedObject(one) && llvm::isIdentifiedObject(other)))
    return builder.getTrue();
  return builder.CreateICmpNE(first, second);
}

} // namespace cureduce::checks
