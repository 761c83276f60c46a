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

} // namespace

void forwardCopies(Draft& draft) {
  readSources(draft);
  const std::vector<bool> read = findReadRegisters(draft);
  for (Instruction& instruction : draft.function.code)
    if (instruction.opcode == Opcode::Move && !read[instruction.slots[0]])
      instruction = {.opcode = Opcode::Nothing};
}

} // namespace cureduce::emulator
