// The loads, stores and copies of a function, in one form.
#pragma once

#include <llvm/IR/Function.h>
#include <vector>

namespace cureduce::checks {

/// The attribute of a `__grid_constant__` parameter.
inline constexpr llvm::StringLiteral gridConstant = "nvvm.grid_constant";

struct MemoryAccess {
  llvm::Instruction& instruction;
  llvm::Value* pointer;
  /// In bytes. A constant, but for some copies.
  llvm::Value* size;
  llvm::Align alignment;
  bool writes;

  /// 0 where it is not a constant.
  std::uint64_t fixedSize() const;
  /// The alloca, global or argument that the pointer leads into, or else where the trail ends.
  llvm::Value* object() const;
};

/// A copy gives two.
std::vector<MemoryAccess> accessesOf(llvm::ArrayRef<llvm::Instruction*> instructions);
std::vector<MemoryAccess> accessesOf(llvm::Function& function);
/// An atomic counts as a write.
std::vector<MemoryAccess> accessesWithAtomicsOf(llvm::Function& function);

/// The module's `extern __shared__` arrays.
std::vector<llvm::GlobalVariable*> dynamicSharedArraysOf(llvm::Module& module);

/// True or false where the IR tells, else a comparison that is put before `place`.
llvm::Value* pointersDiffer(llvm::Instruction& place, llvm::Value* first, llvm::Value* second);

} // namespace cureduce::checks
