#include "oracle/reference/instrument/labels.h"

#include "oracle/reference/instrument/source_walk.h"

namespace cureduce::checks {
namespace {

constexpr llvm::StringLiteral labelFunction = "cureduce.label";

void labelUses(llvm::IRBuilderBase& builder, llvm::Value& pointer, unsigned number) {
  llvm::Value* call = emitLabel(builder, &pointer, number);
  pointer.replaceUsesWithIf(call, [&](const llvm::Use& use) { return use.getUser() != call; });
}

} // namespace

llvm::CallInst* emitLabel(llvm::IRBuilderBase& builder, llvm::Value* pointer, unsigned number) {
  const llvm::FunctionCallee function = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      labelFunction, builder.getPtrTy(), builder.getPtrTy(), builder.getInt32Ty());
  return builder.CreateCall(function, {pointer, builder.getInt32(number)});
}

void labelResult(llvm::Instruction& pointer, unsigned number) {
  llvm::IRBuilder<> builder(pointer.getNextNode());
  builder.SetCurrentDebugLocation(pointer.getDebugLoc());
  labelUses(builder, pointer, number);
}

void labelArgument(llvm::Argument& pointer, unsigned number) {
  llvm::IRBuilder<> builder(&entryOf(*pointer.getParent()));
  labelUses(builder, pointer, number);
}

bool isLabel(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  return call != nullptr && call->getCalledOperand()->getName() == labelFunction;
}

unsigned numberOf(const llvm::CallInst& label) {
  return llvm::cast<llvm::ConstantInt>(label.getArgOperand(1))->getZExtValue();
}

std::vector<llvm::CallInst*> labelsIn(const llvm::Module& module) {
  std::vector<llvm::CallInst*> labels;
  if (llvm::Function* function = module.getFunction(labelFunction))
    for (llvm::User* user : function->users())
      labels.push_back(llvm::cast<llvm::CallInst>(user));
  return labels;
}

void removeLabels(llvm::Module& module) {
  for (llvm::CallInst* label : labelsIn(module)) {
    label->replaceAllUsesWith(label->getArgOperand(0));
    label->eraseFromParent();
  }
}

} // namespace cureduce::checks
