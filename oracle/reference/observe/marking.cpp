#include "oracle/reference/observe/marking.h"

#include "oracle/reference/locations.h"
#include "oracle/reference/markers.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace cureduce::observation {
namespace {

bool callsProbe(const llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  return callee != nullptr && callee->getName().contains(probeFunction);
}

void replaceProbe(llvm::CallInst& call) {
  llvm::IRBuilder<> builder(&call);
  llvm::Value* value = call.getArgOperand(1);
  llvm::Type* bits = builder.getIntNTy(value->getType()->getScalarSizeInBits());
  emitMarker(builder, {valueMarker, {call.getArgOperand(0), builder.CreateBitCast(value, bits)}});
  call.replaceAllUsesWith(value);
  call.eraseFromParent();
}

/// A barrier or a fence gives no value, and a lock is made of exchanges.
bool synchronizes(const llvm::Instruction& instruction) {
  if (const auto* atomic = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction))
    return atomic->getOperation() == llvm::AtomicRMWInst::Xchg;
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr)
    return llvm::isa<llvm::AtomicCmpXchgInst, llvm::FenceInst>(instruction);
  return call->getType()->isVoidTy() &&
         (call->isInlineAsm() || call->getCalledOperand()->getName().starts_with("llvm.nvvm."));
}

void markInstructions(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction); call && callsProbe(*call)) {
      replaceProbe(*call);
    } else if (synchronizes(instruction)) {
      llvm::IRBuilder<> builder(&instruction);
      emitMarker(builder, {synchronizeMarker});
    }
  }
}

void markBlocks(llvm::Function& function, const ProbedSource& source, BlockOffsets& blocks) {
  for (llvm::BasicBlock& block : function) {
    std::set<std::uint32_t> offsets;
    for (const llvm::Instruction& instruction : block)
      if (const Location location = locationOf(instruction); location.column != 0)
        offsets.insert(source.originalOffset(location));
    if (offsets.empty())
      continue;
    llvm::IRBuilder<> builder(&block, block.getFirstNonPHIOrDbgOrAlloca());
    emitMarker(builder, {reachedMarker, {builder.getInt32(blocks.size())}});
    blocks.push_back(std::move(offsets));
  }
}

/// This also keeps them out of registers, where the trace could not follow their data.
void markVariables(llvm::Function& function) {
  const llvm::DataLayout& layout = function.getDataLayout();
  llvm::BasicBlock& entry = function.getEntryBlock();
  llvm::IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  const auto mark = [&](llvm::Value& address, llvm::Type* type) {
    emitMarker(builder,
               {variableMarker, {builder.getInt64(layout.getTypeAllocSize(type)), &address}});
  };
  for (llvm::Instruction& instruction : llvm::make_range(entry.begin(), builder.GetInsertPoint()))
    if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      mark(*local, local->getAllocatedType());
  for (llvm::Argument& parameter : function.args())
    if (parameter.hasByValAttr())
      mark(parameter, parameter.getParamByValType());
}

} // namespace

BlockOffsets insertMarkers(const Unit& unit, const ProbedSource& source) {
  BlockOffsets blocks;
  for (llvm::Function& function : unit.ir()) {
    markInstructions(function);
    if (isUserCode(function)) {
      markBlocks(function, source, blocks);
      markVariables(function);
    }
  }
  return blocks;
}

} // namespace cureduce::observation
