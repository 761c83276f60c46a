// The checks that Clang's sanitizers leave in the IR: a branch to a call of a run-time handler.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>
#include <vector>

namespace llvm {
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace cureduce {

struct SanitizedType {
  /// With its backticks, for a message.
  std::string spelling;
  /// 0 unless it is an integer or a float.
  unsigned bits = 0;
  bool isSigned = false;
};

struct SanitizerCall {
  /// Such as "add_overflow".
  llvm::StringRef handler;
  /// The place of the check. `holds` and `operands` can be used before it.
  llvm::Instruction* place = nullptr;
  llvm::Value* holds = nullptr;
  std::vector<llvm::Value*> operands;
  std::vector<SanitizedType> types;
};

/// Removes each check, after `replace` has had the chance to put another in its place. A function
/// that ends without a value returns zero.
void replaceSanitizerCalls(llvm::Function& function,
                           llvm::function_ref<void(const SanitizerCall&)> replace);

} // namespace cureduce
