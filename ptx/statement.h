// The statements of a function's body.
#pragma once

#include "ptx/declaration.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/SmallVector.h>

namespace cureduce::ptx {

struct Operand {
  /// A group is `{a, b}` or `p|q`; a list is `(a, b)`, as in a call.
  enum class Shape { Single, Group, Address, List };

  Shape shape = Shape::Single;
  llvm::SmallVector<Term, 1> terms;
};

struct SourcePosition {
  std::uint64_t file = 0;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

struct Statement {
  enum class Kind { Instruction, Label, BranchTargets, Declarations, Position, Open, Close, Other };

  Kind kind = Kind::Other;
  /// An instruction's mnemonic with its modifiers, or a label.
  llvm::SmallString<64> name;
  std::optional<Term> guard;
  /// Whether the instruction has operands of a shape that the emulator lacks.
  bool unreadable = false;
  /// Or the branch targets.
  llvm::SmallVector<Operand, 6> operands;
  std::vector<Declaration> declarations;
  /// That of a `.loc`, then the place where it was inlined.
  llvm::SmallVector<SourcePosition, 2> positions;
};

/// Reuses the storage of `statement`. Throws `Unreadable`.
void readStatement(Lexer& lexer, Statement& statement);

} // namespace cureduce::ptx
