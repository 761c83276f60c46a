// The values of a module that may derive from some pointers. It errs towards too many, and only
// saves the cost of following the others at run time.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

namespace cureduce::checks {

class Carriers {
public:
  Carriers(llvm::Module& module, llvm::ArrayRef<llvm::Value*> sources, bool throughIntegers);

  /// A function is one where its result is.
  bool contains(const llvm::Value& value) const { return values_.contains(&value); }
  /// Whether a carrier is stored, so that any pointer in memory may be one.
  bool areInMemory() const { return areInMemory_; }
  /// The functions that a call may enter.
  llvm::SmallVector<llvm::Function*> calleesOf(const llvm::CallInst& call) const;

private:
  void follow(const llvm::Use& use);
  void followInto(const llvm::CallInst& call, const llvm::Use& argument);
  void addResultOf(const llvm::Function& function);
  void addAll(llvm::function_ref<bool(const llvm::Instruction&)> holds);

  llvm::Module& module_;
  const bool throughIntegers_;
  std::vector<llvm::Function*> addressed_;
  llvm::SetVector<const llvm::Value*> values_;
  bool areInMemory_ = false;
  bool areInIntegers_ = false;
};

/// The indices that lead to one member of an aggregate; none for a scalar.
using Leaf = llvm::SmallVector<unsigned, 2>;

std::vector<Leaf> pointersIn(const llvm::Type& type);

/// Whether it is an intrinsic or an asm statement that reaches memory through its operands.
bool accessesOpaquely(const llvm::CallInst& call);

} // namespace cureduce::checks
