// A label is a call that gives back the pointer that it is handed. A check puts one where a
// pointer's provenance starts, and removes all its labels before the next check puts any.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cureduce::checks {

/// `number` tells labels apart.
llvm::CallInst* emitLabel(llvm::IRBuilderBase& builder, llvm::Value* pointer, unsigned number);
/// All that used the pointer use its label from now on.
void labelResult(llvm::Instruction& pointer, unsigned number);
void labelArgument(llvm::Argument& pointer, unsigned number);

bool isLabel(const llvm::Value& value);
unsigned numberOf(const llvm::CallInst& label);

std::vector<llvm::CallInst*> labelsIn(const llvm::Module& module);
void removeLabels(llvm::Module& module);

} // namespace cureduce::checks
