#include "oracle/reference/sanitizer_calls.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace cureduce {
namespace {

constexpr llvm::StringLiteral handlerPrefix = "__ubsan_handle_";

const llvm::Constant* contentOf(const llvm::Value* pointer) {
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(pointer->stripPointerCasts());
  return variable == nullptr ? nullptr : variable->getInitializer();
}

/// From the run time's TypeDescriptor: a kind, a word that depends on it, and a name.
SanitizedType typeFrom(const llvm::Constant& descriptor) {
  enum Kind { Integer, Float };
  const auto number = [&](unsigned index) {
    return static_cast<unsigned>(
        llvm::cast<llvm::ConstantInt>(descriptor.getAggregateElement(index))->getZExtValue());
  };
  const auto* name = llvm::cast<llvm::ConstantDataArray>(descriptor.getAggregateElement(2));
  // A typedef is spelled 'u8' (aka 'unsigned char').
  const llvm::StringRef spelling = name->getRawDataValues().drop_front().split('\'').first;
  SanitizedType type{.spelling = fmt::format("`{}`", spelling.str())};
  if (number(0) == Integer) {
    type.bits = 1U << (number(1) >> 1);
    type.isSigned = (number(1) & 1) != 0;
  } else if (number(0) == Float) {
    type.bits = number(1);
  }
  return type;
}

/// The handler's block widens each operand to a word, or spills it where it is wider.
llvm::Value* beforeWidening(llvm::Value* operand, const llvm::BasicBlock* handler) {
  auto* step = llvm::dyn_cast<llvm::Instruction>(operand);
  if (step == nullptr || step->getParent() != handler)
    return operand;
  if (llvm::isa<llvm::PtrToIntInst>(step))
    return llvm::cast<llvm::StoreInst>(step->getPrevNode())->getValueOperand();
  return beforeWidening(step->getOperand(0), handler);
}

SanitizerCall describe(llvm::CallInst& call, llvm::BranchInst& branch) {
  SanitizerCall check{call.getCalledFunction()->getName().drop_front(handlerPrefix.size()), &branch,
                      branch.getCondition()};
  for (llvm::Value* operand : llvm::drop_begin(call.args()))
    check.operands.push_back(beforeWidening(operand, call.getParent()));
  for (const llvm::Value* field : contentOf(call.getArgOperand(0))->operand_values())
    if (const llvm::Constant* descriptor = contentOf(field))
      check.types.push_back(typeFrom(*descriptor));
  return check;
}

void returnZero(llvm::BasicBlock& block) {
  llvm::Type* type = block.getParent()->getReturnType();
  llvm::Value* zero = type->isVoidTy() ? nullptr : llvm::Constant::getNullValue(type);
  llvm::ReplaceInstWithInst(block.getTerminator(),
                            llvm::ReturnInst::Create(block.getContext(), zero));
}

std::vector<llvm::CallInst*> handlerCallsIn(llvm::Function& function) {
  std::vector<llvm::CallInst*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction))
      if (call->getCalledOperand()->getName().starts_with(handlerPrefix))
        calls.push_back(call);
  return calls;
}

} // namespace

void replaceSanitizerCalls(llvm::Function& function,
                           llvm::function_ref<void(const SanitizerCall&)> replace) {
  for (llvm::CallInst* call : handlerCallsIn(function)) {
    llvm::BasicBlock* handler = call->getParent();
    auto* branch = llvm::cast<llvm::BranchInst>(handler->getSinglePredecessor()->getTerminator());
    llvm::BasicBlock* next = branch->getSuccessor(0);
    const SanitizerCall check = describe(*call, *branch);
    replace(check);
    llvm::ReplaceInstWithInst(branch, llvm::BranchInst::Create(next));
    llvm::DeleteDeadBlock(handler);
    llvm::RecursivelyDeleteTriviallyDeadInstructions(check.holds);
    if (check.handler == "missing_return")
      returnZero(*next);
  }
}

} // namespace cureduce
