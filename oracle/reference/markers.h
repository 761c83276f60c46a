// Puts the emulator's markers (oracle/emulator/observer.h) into IR, as inline asm.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <string_view>

namespace cureduce {

struct MarkerCall {
  /// Without "cureduce.".
  std::string_view name;
  /// Pointers, and integers and floats of up to 64 bits. Integers arrive zero-extended.
  std::vector<llvm::Value*> operands;
  std::string_view text;
  /// Where there is one, only the lanes in which it is false run the marker.
  llvm::Value* unless = nullptr;
  /// Where there is one, the marker has a result of this type before its operands.
  llvm::Type* result = nullptr;
};

llvm::CallInst* emitMarker(llvm::IRBuilderBase& builder, const MarkerCall& marker);

/// A copy of the value that has the emulator's `mark` in the lanes in which `where` is true.
llvm::Instruction* markedWhere(llvm::IRBuilderBase& builder, llvm::Value* value, std::uint8_t mark,
                               llvm::Value* where);
/// From here on, the value has the emulator's `mark` in the lanes where `unless` is false.
llvm::Instruction& markUnless(llvm::IRBuilderBase& builder, llvm::Value& value, std::uint8_t mark,
                              llvm::Value* unless);

/// The inline asm that the value calls, if any.
const llvm::InlineAsm* asmOf(const llvm::Value& value);

/// The marker's name, or nothing where the value is not a marker's call.
std::string_view markerNameOf(const llvm::Value& value);

/// Whether it starts with the marker `seal`, and so needs a frame of its own.
bool isSealed(const llvm::Function& function);

/// Keeps the back end from dropping the value's computation, and emits no instruction.
void keepAlive(llvm::IRBuilderBase& builder, llvm::Value* value);

/// Whether it is the call of a marker or of `keepAlive`, and so no part of the program.
bool onlyWatches(const llvm::Value& value);

} // namespace cureduce
