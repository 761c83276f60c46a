#include "frontend/dialect/builtin_variables.h"

#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/ReplaceConstant.h>

namespace cureduce::frontend {
namespace {

using namespace llvm::Intrinsic;
using Registers = std::array<ID, 3>;

constexpr std::pair<const char*, Registers> builtinVariables[] = {
    {"threadIdx", {nvvm_read_ptx_sreg_tid_x, nvvm_read_ptx_sreg_tid_y, nvvm_read_ptx_sreg_tid_z}},
    {"blockIdx",
     {nvvm_read_ptx_sreg_ctaid_x, nvvm_read_ptx_sreg_ctaid_y, nvvm_read_ptx_sreg_ctaid_z}},
    {"blockDim", {nvvm_read_ptx_sreg_ntid_x, nvvm_read_ptx_sreg_ntid_y, nvvm_read_ptx_sreg_ntid_z}},
    {"gridDim",
     {nvvm_read_ptx_sreg_nctaid_x, nvvm_read_ptx_sreg_nctaid_y, nvvm_read_ptx_sreg_nctaid_z}},
};

/// The usual case: one member is loaded. `pointer` is the variable, or a constant made from it.
void replaceMemberLoads(llvm::Constant& pointer, const Registers& registers) {
  for (llvm::User* user : llvm::to_vector(pointer.users())) {
    if (auto* constant = llvm::dyn_cast<llvm::ConstantExpr>(user))
      replaceMemberLoads(*constant, registers);
    // The sanitizer's alignment check is no reason to give the variable an address.
    if (auto* check = llvm::dyn_cast<llvm::BinaryOperator>(user);
        check && check->hasMetadata(llvm::LLVMContext::MD_nosanitize))
      check->replaceUsesOfWith(&pointer, llvm::Constant::getNullValue(pointer.getType()));
    auto* load = llvm::dyn_cast<llvm::LoadInst>(user);
    if (!load || !load->getType()->isIntegerTy(32))
      continue;
    llvm::APInt offset(64, 0);
    pointer.stripAndAccumulateConstantOffsets(load->getDataLayout(), offset, true);
    if (offset.urem(4) != 0 || offset.uge(4 * registers.size()))
      continue;
    load->replaceAllUsesWith(
        llvm::IRBuilder<>(load).CreateIntrinsic(registers[offset.getZExtValue() / 4], {}));
    load->eraseFromParent();
  }
}

llvm::Value* localCopy(llvm::Function& function, llvm::GlobalVariable& variable,
                       const Registers& registers) {
  llvm::IRBuilder<> builder(&function.getEntryBlock().front());
  builder.SetCurrentDebugLocation({});
  llvm::Value* copy = builder.CreateAlloca(variable.getValueType(), nullptr, variable.getName());
  builder.SetInsertPointPastAllocas(&function);
  for (const auto& [index, special] : llvm::enumerate(registers))
    builder.CreateStore(builder.CreateIntrinsic(special, {}),
                        builder.CreateStructGEP(variable.getValueType(), copy, index));
  return copy;
}

/// A function that copies the variable, or passes it by reference, gets a local one.
void replaceOtherUses(llvm::GlobalVariable& variable, const Registers& registers) {
  llvm::convertUsersOfConstantsToInstructions({&variable});
  std::map<llvm::Function*, llvm::Value*> copies;
  for (llvm::User* user : llvm::to_vector(variable.users())) {
    auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(user);
    if (!cast)
      continue;
    llvm::Value*& copy = copies[cast->getFunction()];
    if (!copy)
      copy = localCopy(*cast->getFunction(), variable, registers);
    cast->replaceAllUsesWith(copy);
    cast->eraseFromParent();
  }
}

} // namespace

void lowerBuiltinVariables(llvm::Module& module) {
  for (const auto& [name, registers] : builtinVariables) {
    llvm::GlobalVariable* variable = module.getNamedGlobal(name);
    if (!variable)
      continue;
    replaceMemberLoads(*variable, registers);
    variable->removeDeadConstantUsers();
    replaceOtherUses(*variable, registers);
    if (variable->use_empty())
      variable->eraseFromParent();
  }
}

} // namespace cureduce::frontend
