// A register has no value when its scope is entered: at the start of a call, or at the `{` of an
// asm statement, each time round a loop. Most registers are assigned on every path to their reads.
// For each of the others, found by a search back from its reads, the scope starts by copying unset
// bits into it. The later passes then see an ordinary assignment, and the run follows those bits
// for each thread and path.

#include "oracle/emulator/code/passes.h"

#include <llvm/ADT/DenseSet.h>

namespace cureduce::emulator {
namespace {

using BlockNumbers = llvm::SmallVector<std::uint32_t, 2>;

class UnsetRegisterFinder {
public:
  explicit UnsetRegisterFinder(Draft& draft)
      : draft_(draft), blockOfLabel_(draft.labels.size()), usage_(draft.registerBits.size()) {
    findBlocksAndUsage();
    linkBlocks();
  }

  /// Whether some path leads from the start of its scope to a read, and passes no assignment.
  bool mayBeReadUnset(Slot slot) {
    return !usage_[slot].readFirstIn.empty() && searchBack(slot, usage_[slot].readFirstIn).start;
  }

  /// Whether all paths to the read in this instruction are such.
  bool isAlwaysUnset(Slot slot, std::uint32_t instruction) {
    const std::uint32_t block = blockOf_[instruction];
    for (std::uint32_t index = instruction; index > 0 && blockOf_[index - 1] == block; --index)
      if (llvm::is_contained(draft_.function.code[index - 1].results(), slot))
        return false;
    const Reached reached = searchBack(slot, {block});
    return reached.start && !reached.assignment;
  }

private:
  struct Usage {
    BlockNumbers assignedIn;
    /// The blocks that read it before they assign it.
    BlockNumbers readFirstIn;
  };
  struct Reached {
    bool start = false;
    bool assignment = false;
  };

  void findBlocksAndUsage() {
    std::uint32_t block = 0;
    const auto endsWith = [&](const BlockNumbers& blocks) {
      return !blocks.empty() && blocks.back() == block;
    };
    for (const Instruction& instruction : draft_.function.code) {
      if (instruction.opcode == Opcode::Label)
        blockOfLabel_[instruction.target] = ++block;
      blockOf_.push_back(block);
      for (const Slot slot : instruction.operands())
        if (!isConstant(slot) && !endsWith(usage_[slot].assignedIn) &&
            !endsWith(usage_[slot].readFirstIn))
          usage_[slot].readFirstIn.push_back(block);
      for (const Slot slot : instruction.results())
        if (!endsWith(usage_[slot].assignedIn))
          usage_[slot].assignedIn.push_back(block);
      block += endsBlock(instruction.opcode);
    }
    predecessors_.resize(block + 1);
    lastSearch_.resize(block + 1);
  }

  void linkBlocks() {
    for (auto [index, instruction] : llvm::enumerate(draft_.function.code)) {
      const std::uint32_t block = blockOf_[index];
      forEachTarget(draft_.function, instruction, [&](std::uint32_t label) {
        predecessors_[blockOfLabel_[draft_.labels[label]]].push_back(block);
      });
      if (!endsBlock(instruction.opcode) && blockOf_[index + 1] != block)
        predecessors_[blockOf_[index + 1]].push_back(block);
    }
  }

  /// What the paths back from the starts of these blocks end at.
  Reached searchBack(Slot slot, BlockNumbers pending) {
    ++searches_;
    const std::uint32_t start = blockOfLabel_[draft_.registerScopes[slot]];
    Reached reached;
    while (!pending.empty()) {
      const std::uint32_t block = pending.pop_back_val();
      reached.start |= block == start;
      if (block == start)
        continue;
      for (const std::uint32_t before : predecessors_[block])
        if (std::ranges::binary_search(usage_[slot].assignedIn, before))
          reached.assignment = true;
        else if (std::exchange(lastSearch_[before], searches_) != searches_)
          pending.push_back(before);
    }
    return reached;
  }

  Draft& draft_;
  std::vector<std::uint32_t> blockOf_;
  std::vector<std::uint32_t> blockOfLabel_;
  std::vector<BlockNumbers> predecessors_;
  std::vector<Usage> usage_;
  /// For each block, the number of the last search that has passed it.
  std::vector<std::uint32_t> lastSearch_;
  std::uint32_t searches_ = 0;
};

} // namespace

Instruction unsetting(Slot slot, bool mayBePadding, Linker& linker) {
  const Constant::Bits bits = mayBePadding ? Constant::Bits::Padding : Constant::Bits::Unset;
  return {.opcode = Opcode::Move,
          .resultCount = 1,
          .form = &linker.form("mov.b64", 1, 1),
          .slots = {slot, linker.slotOf({.bits = bits})}};
}

void unsetRegisters(Draft& draft, Linker& linker) {
  UnsetRegisterFinder finder(draft);
  std::vector<Instruction>& code = draft.function.code;
  llvm::DenseMap<std::uint32_t, std::vector<Instruction>> afterLabel;
  llvm::DenseSet<Slot> unset;
  for (const auto [slot, scope] : llvm::enumerate(draft.registerScopes))
    if (finder.mayBeReadUnset(slot)) {
      unset.insert(slot);
      // A compiler leaves a register of its own unset where it stands for padding.
      afterLabel[scope].push_back(unsetting(slot, scope == Draft::functionScope, linker));
    }
  if (unset.empty())
    return;

  // An optimiser sees such a read even where no thread gets to it, so it counts for its scope.
  for (const auto [index, check] : llvm::enumerate(code))
    if (check.opcode == Opcode::ExpectSet && unset.contains(check.slots[0]) &&
        finder.isAlwaysUnset(check.slots[0], index))
      afterLabel[draft.registerScopes[check.slots[0]]].push_back(check);

  for (Instruction& instruction : std::exchange(code, {})) {
    const Instruction& last = code.emplace_back(std::move(instruction));
    if (last.opcode == Opcode::Label)
      if (const auto added = afterLabel.find(last.target); added != afterLabel.end())
        llvm::append_range(code, added->second);
  }
}

} // namespace cureduce::emulator
