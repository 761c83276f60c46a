// The registers of one function, where control goes, and which assignments reach each read.
#pragma once

#include "ptx/listing.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

namespace cureduce::ptx {

/// An index into a function's body.
using LineId = std::uint32_t;
/// Among assignments, the start of the function, where a register is unset.
inline constexpr LineId atEntry = UINT32_MAX;

/// An index into `Flow::registers`. 0 is the carry flag.
using RegisterId = std::uint32_t;

struct NamedRegister {
  std::string_view name;
  /// Of no bits for the carry flag, a vector, and a type that is not known.
  ScalarType type;
};

/// What one line does.
struct Step {
  llvm::SmallVector<RegisterId, 2> results;
  /// With the guard.
  llvm::SmallVector<RegisterId, 4> sources;
  /// The other names among its operands: variables, parameters, labels and special registers.
  llvm::SmallVector<std::string_view, 1> symbols;
  /// Where it may go besides the next line. The closing brace stands for the function's end.
  llvm::SmallVector<LineId, 1> targets;
  bool fallsThrough = true;
  /// Whether it does more than set its results or branch.
  bool hasEffect = false;
};

struct Block {
  LineId begin = 0;
  LineId end = 0;
  llvm::SmallVector<std::uint32_t, 2> successors;
  llvm::SmallVector<std::uint32_t, 2> predecessors;
};

class Flow {
public:
  using Lines = llvm::SmallVector<LineId, 2>;

  /// The function has a body.
  explicit Flow(const Item& function);

  const std::vector<NamedRegister>& registers() const { return registers_; }
  const Step& stepAt(LineId line) const { return steps_[line]; }
  /// What another instruction would do in the place of this line.
  Step stepOf(const Line& instruction, LineId place) const;

  /// What a name means at a line. A register must be used somewhere in the function.
  std::optional<RegisterId> registerNamed(std::string_view word, LineId place) const;
  std::optional<LineId> labelNamed(std::string_view word, LineId place) const;

  /// The last holds only the closing brace.
  const std::vector<Block>& blocks() const { return blocks_; }
  std::uint32_t blockOf(LineId line) const { return blockOfLine_[line]; }

  const Lines& assignmentsOf(RegisterId assigned) const { return assignments_[assigned]; }
  /// Those whose value the register may hold before the line. `atEntry` may be among them.
  Lines assignmentsReaching(LineId line, RegisterId assigned) const;
  /// The lines that read a register which some path to them leaves unset, with that register.
  std::vector<std::pair<LineId, RegisterId>> unsetReads() const;

private:
  struct Scope {
    std::optional<std::uint32_t> parent;
    llvm::StringMap<const Declaration*> declared;
    llvm::StringMap<RegisterId> used;
    llvm::StringMap<LineId> labels;
  };

  void readScopes();
  void useRegister(std::string_view word, LineId place);
  void findBlocks();
  /// Adds those of the lines [begin, end) of one block. True where one hides all before it.
  bool addAssignmentsIn(LineId begin, LineId end, RegisterId assigned, Lines& found) const;

  const std::vector<Line>& body_;
  std::vector<Scope> scopes_;
  std::vector<std::uint32_t> scopeOfLine_;
  std::vector<NamedRegister> registers_{1};
  std::vector<Step> steps_;
  std::vector<Lines> assignments_;
  std::vector<Block> blocks_;
  std::vector<std::uint32_t> blockOfLine_;
  /// By block and register, the assignments that reach the block's start.
  mutable llvm::DenseMap<std::pair<std::uint32_t, RegisterId>, Lines> reaching_;
};

} // namespace cureduce::ptx
