#include "oracle/reference/instrument/carriers.h"

#include "oracle/reference/instrument/labels.h"
#include "oracle/reference/markers.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace cureduce::checks {

Carriers::Carriers(llvm::Module& module, llvm::ArrayRef<llvm::Value*> sources, bool throughIntegers)
    : module_(module), throughIntegers_(throughIntegers), values_(sources.begin(), sources.end()) {
  for (llvm::Function& function : module)
    if (!function.isDeclaration() && function.hasAddressTaken())
      addressed_.push_back(&function);
  // The list grows as it is walked.
  for (std::size_t next = 0; next < values_.size();)
    if (const llvm::Value* value = values_[next++]; !llvm::isa<llvm::Function>(value))
      for (const llvm::Use& use : value->uses())
        follow(use);
}

llvm::SmallVector<llvm::Function*> Carriers::calleesOf(const llvm::CallInst& call) const {
  if (call.isIndirectCall())
    return llvm::filter_to_vector<6>(addressed_, [&](const llvm::Function* function) {
      return function->getFunctionType() == call.getFunctionType();
    });
  llvm::Function* callee = call.getCalledFunction();
  if (callee == nullptr || callee->isDeclaration())
    return {};
  return {callee};
}

void Carriers::follow(const llvm::Use& use) {
  const auto& user = llvm::cast<llvm::Instruction>(*use.getUser());
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&user)) {
    followInto(*call, use);
  } else if (llvm::isa<llvm::ReturnInst>(user)) {
    addResultOf(*user.getFunction());
  } else if (llvm::isa<llvm::StoreInst>(user)) {
    if (use.getOperandNo() == 0 && !pointersIn(*use->getType()).empty() &&
        !std::exchange(areInMemory_, true))
      addAll([](const llvm::Instruction& step) {
        return llvm::isa<llvm::LoadInst>(step) && !pointersIn(*step.getType()).empty();
      });
  } else if (llvm::isa<llvm::PtrToIntInst>(user)) {
    if (throughIntegers_ && values_.insert(&user) && !std::exchange(areInIntegers_, true))
      addAll(llvm::IsaPred<llvm::IntToPtrInst>);
  } else if (llvm::isa<llvm::GetElementPtrInst>(user)) {
    if (use.getOperandNo() == 0)
      values_.insert(&user);
  } else if (llvm::isa<llvm::CastInst, llvm::BinaryOperator, llvm::PHINode, llvm::SelectInst,
                       llvm::ExtractValueInst, llvm::InsertValueInst>(user)) {
    const bool isDistance = user.getOpcode() == llvm::Instruction::Sub &&
                            llvm::isa<llvm::PtrToIntOperator>(user.getOperand(1));
    if (!isDistance && !user.getType()->isFloatingPointTy())
      values_.insert(&user);
  }
}

void Carriers::followInto(const llvm::CallInst& call, const llvm::Use& argument) {
  if (!call.isArgOperand(&argument) || call.isByValArgument(argument.getOperandNo()))
    return;
  for (const llvm::Function* callee : calleesOf(call))
    if (argument.getOperandNo() < callee->arg_size())
      values_.insert(callee->getArg(argument.getOperandNo()));
  // Such as a conversion between address spaces.
  const bool computes =
      (call.isInlineAsm() || llvm::isa<llvm::IntrinsicInst>(call)) && !accessesOpaquely(call);
  if (isLabel(call) || (computes && (call.getType()->isPointerTy() ||
                                     (throughIntegers_ && call.getType()->isIntegerTy()))))
    values_.insert(&call);
}

void Carriers::addResultOf(const llvm::Function& function) {
  if (!values_.insert(&function))
    return;
  for (const llvm::User* user : function.users())
    if (const auto* call = llvm::dyn_cast<llvm::CallInst>(user))
      if (call->getCalledFunction() == &function)
        values_.insert(call);
  if (!function.hasAddressTaken())
    return;
  // A call through a pointer cannot tell which of them answers.
  for (const llvm::Function* other : addressed_)
    if (other->getFunctionType() == function.getFunctionType())
      addResultOf(*other);
  addAll([&](const llvm::Instruction& step) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&step);
    return call != nullptr && llvm::is_contained(calleesOf(*call), &function);
  });
}

void Carriers::addAll(llvm::function_ref<bool(const llvm::Instruction&)> holds) {
  for (llvm::Function& function : module_)
    for (const llvm::Instruction& step : llvm::instructions(function))
      if (holds(step))
        values_.insert(&step);
}

std::vector<Leaf> pointersIn(const llvm::Type& type) {
  if (type.isPointerTy())
    return {Leaf{}};
  std::vector<Leaf> leaves;
  const auto add = [&](unsigned index, const std::vector<Leaf>& inner) {
    for (const Leaf& leaf : inner)
      leaves.emplace_back(Leaf{index}).append(leaf);
  };
  if (type.isStructTy()) {
    for (const auto [index, member] : llvm::enumerate(type.subtypes()))
      add(index, pointersIn(*member));
  } else if (type.isArrayTy()) {
    const std::vector<Leaf> inner = pointersIn(*type.getArrayElementType());
    for (unsigned index = 0; index < type.getArrayNumElements(); ++index)
      add(index, inner);
  }
  return leaves;
}

bool accessesOpaquely(const llvm::CallInst& call) {
  if (const auto* text = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand()))
    return !onlyWatches(call) && text->getAsmString().contains('[');
  return call.getCalledOperand()->getName().starts_with("llvm.nvvm.") &&
         !call.doesNotAccessMemory() && llvm::any_of(call.args(), [](const llvm::Value* operand) {
           return operand->getType()->isPointerTy();
         });
}

} // namespace cureduce::checks
