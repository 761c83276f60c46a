// What the instructions of an asm statement do with its operands, as far as their text tells.
#pragma once

#include "oracle/reference/instrument/instrumenter.h"

#include <llvm/IR/Instructions.h>

namespace cureduce::checks {

struct AsmInstruction {
  /// With its modifiers: "add.cc.u32".
  llvm::StringRef opcode;
  bool isGuarded = false;
  /// The statement's operands, by number.
  std::vector<unsigned> written;
  std::vector<unsigned> read;

  bool isAnyOf(std::initializer_list<llvm::StringRef> mnemonics) const;
  bool has(llvm::StringRef modifier) const;
};

struct AsmStatement {
  llvm::CallInst& call;
  const llvm::InlineAsm& text;
  std::vector<AsmInstruction> instructions;
  /// Whether it may branch backwards.
  bool loops = false;

  /// Whether the compiler may move it, merge it with its like, or drop it where nothing uses it.
  bool isMovable() const;
  /// What an operand holds at the start; null for an output that is declared with `=`.
  llvm::Value* inputOf(unsigned operand) const;
};

/// Without markers.
std::vector<AsmStatement> asmStatementsOf(llvm::Function& function);
/// Those in the user's functions.
std::vector<AsmStatement> asmStatementsOf(const Instrumenter& instrumenter);

} // namespace cureduce::checks
