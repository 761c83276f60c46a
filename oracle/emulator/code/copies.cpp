#include "oracle/emulator/code/flow.h"
#include "oracle/emulator/code/passes.h"

namespace cureduce::emulator {
namespace {

/// Within a block, lets the readers of a copy read its source, for as long as neither changes.
void readSources(Draft& draft) {
  struct Copy {
    Slot source = 0;
    /// When the copy was made, and when the register was last assigned; counted from 1.
    std::uint32_t made = 0;
    std::uint32_t assigned = 0;
  };
  std::vector<Copy> copies(draft.registerBits.size());
  std::uint32_t now = 0;
  std::uint32_t blockStart = 0;
  for (Instruction& instruction : draft.function.code) {
    ++now;
    for (Slot& slot : llvm::drop_begin(instruction.slots, instruction.resultCount)) {
      if (isConstant(slot) || copies[slot].made <= blockStart)
        continue;
      const Copy copy = copies[slot];
      if (isConstant(copy.source) || copies[copy.source].assigned < copy.made)
        slot = copy.source;
    }
    for (const Slot result : instruction.results())
      copies[result] = {.assigned = now};
    if (instruction.opcode == Opcode::Move)
      copies[instruction.slots[0]] = {instruction.operand(0), now, now};
    if (endsBlock(instruction.opcode))
      blockStart = now;
  }
}

/// Does the same between blocks, for registers that only a copy assigns.
class DistantCopies {
public:
  explicit DistantCopies(Draft& draft)
      : code_(draft.function.code), assignments_(countAssignments(draft)),
        readers_(assignments_.size()), predecessors_(code_.size() + 1), visitor_(code_.size()) {
    for (std::uint32_t index = 0; index < code_.size(); ++index) {
      for (const Slot slot : code_[index].operands())
        if (!isConstant(slot))
          readers_[slot].push_back(index);
      if (!endsBlock(code_[index].opcode))
        predecessors_[index + 1].push_back(index);
      forEachTarget(draft.function, code_[index],
                    [&](std::uint32_t target) { predecessors_[target].push_back(index); });
    }
  }

  void forward() {
    for (const Instruction& copy : code_)
      if (copy.opcode == Opcode::Move && assignments_[copy.slots[0]] == 1 &&
          (isConstant(copy.operand(0)) || sourceLasts(copy)))
        redirectReaders(copy.slots[0], copy.operand(0));
  }

private:
  /// Keeps the time to decode linear. A copy that lives longer runs too seldom to matter.
  static constexpr unsigned maxLiveInstructions = 512;

  /// Whether nothing assigns the source on any way from the copy to one of its readers.
  bool sourceLasts(const Instruction& copy) {
    Indices pending = readers_[copy.slots[0]];
    for (unsigned visited = 0; !pending.empty();)
      for (const std::uint32_t index : predecessors_[pending.pop_back_val()]) {
        if (&code_[index] == &copy || std::exchange(visitor_[index], &copy) == &copy)
          continue;
        if (++visited > maxLiveInstructions ||
            llvm::is_contained(code_[index].results(), copy.operand(0)))
          return false;
        pending.push_back(index);
      }
    return true;
  }

  void redirectReaders(Slot from, Slot to) {
    for (const std::uint32_t index : std::exchange(readers_[from], {})) {
      Instruction& reader = code_[index];
      std::replace(reader.slots.begin() + reader.resultCount, reader.slots.end(), from, to);
      if (!isConstant(to))
        readers_[to].push_back(index);
    }
  }

  std::vector<Instruction>& code_;
  std::vector<std::uint32_t> assignments_;
  std::vector<Indices> readers_;
  std::vector<Indices> predecessors_;
  /// For each instruction, the last copy whose search has passed it.
  std::vector<const Instruction*> visitor_;
};

} // namespace

void forwardCopies(Draft& draft) {
  readSources(draft);
  DistantCopies(draft).forward();
  const std::vector<bool> read = findReadRegisters(draft);
  for (Instruction& instruction : draft.function.code)
    if (instruction.opcode == Opcode::Move && !read[instruction.slots[0]])
      instruction.opcode = Opcode::Nothing;
}

} // namespace cureduce::emulator
