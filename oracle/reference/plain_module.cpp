// The build without checks, in which `explain` follows values.
#include "oracle/reference/codegen.h"
#include "oracle/reference/inlining.h"
#include "oracle/reference/reference.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace cureduce {
namespace {

/// Once variables are in registers, `a = b` has no instruction, and so its line would not be seen.
void keepPlainCopies(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    auto* value = store ? llvm::dyn_cast<llvm::LoadInst>(store->getValueOperand()) : nullptr;
    if (value == nullptr || !llvm::isa<llvm::AllocaInst>(store->getPointerOperand()) ||
        !llvm::isa<llvm::AllocaInst>(value->getPointerOperand()))
      continue;
    llvm::Type* type = value->getType();
    const std::uint64_t bits = function.getDataLayout().getTypeSizeInBits(type);
    if (type->isVectorTy() || type->isAggregateType() || (bits != 32 && bits != 64))
      continue;
    const char kind = type->isFloatingPointTy() ? "fd"[bits / 64] : "rl"[bits / 64];
    store->setOperand(0, llvm::IRBuilder<>(store).CreateCall(
                             llvm::InlineAsm::get(llvm::FunctionType::get(type, {type}, false),
                                                  fmt::format("selp.b{} $0, $1, $1, 1;", bits),
                                                  fmt::format("={0},{0}", kind), false),
                             {value}));
  }
}

/// A parameter is followed as a register is. Once its address is taken, what it holds would be
/// lost, so a struct is passed by its address and copied by the callee.
void passStructsInMemory(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
      for (unsigned index = 0; index < call->arg_size(); ++index)
        call->removeParamAttr(index, llvm::Attribute::ByVal);
  if (function.getCallingConv() == llvm::CallingConv::PTX_Kernel)
    return;
  llvm::IRBuilder<> builder(&function.getEntryBlock().front());
  for (llvm::Argument& parameter : function.args())
    if (llvm::Type* type = parameter.getParamByValType()) {
      llvm::AllocaInst* copy = builder.CreateAlloca(type);
      copy->setAlignment(parameter.getParamAlign().value_or(copy->getAlign()));
      parameter.replaceAllUsesWith(copy);
      builder.CreateMemCpy(copy, copy->getAlign(), &parameter, copy->getAlign(),
                           function.getDataLayout().getTypeAllocSize(type));
      parameter.removeAttr(llvm::Attribute::ByVal);
    }
}

} // namespace

Module plainModuleOf(Frontend& frontend, const Case& kernelCase) {
  const Unit unit = frontend.parse(kernelCase, Emit::Ir);
  for (llvm::Function& function : unit.ir())
    if (!function.isDeclaration()) {
      keepPlainCopies(function);
      passStructsInMemory(function);
      promoteScalars(
          function, [](const llvm::AllocaInst& local) { return llvm::isAllocaPromotable(&local); });
    }
  return generatePtx(unit, frontend.toolkit());
}

} // namespace cureduce
