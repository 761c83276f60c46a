#include "oracle/emulator/code/passes.h"

namespace cureduce::emulator {
namespace {

struct Usage {
  bool seen = false;
  bool temporary = false;
  std::uint32_t stretch = 0;
  /// The last instruction that names the register.
  std::uint32_t last = 0;
  std::optional<Slot> slot;
};

/// A stretch is a run of instructions that no other lane of the frame interrupts. A register is a
/// temporary if only one stretch names it, and assigns it first.
std::vector<Usage> findUsage(const Draft& draft) {
  std::vector<Usage> usage(draft.registerBits.size());
  std::uint32_t stretch = 0;
  for (const Instruction& instruction : draft.function.code) {
    // A branch reads its condition at once; the others may wait first.
    stretch += suspends(instruction.opcode) && !endsBlock(instruction.opcode);
    const auto note = [&](Slot slot, bool assigns) {
      Usage& use = usage[slot];
      use.temporary = use.seen ? use.temporary && use.stretch == stretch
                               : assigns && !suspends(instruction.opcode);
      use = {true, use.temporary, stretch, draft.function.indexOf(instruction)};
    };
    for (const Slot slot : instruction.operands())
      if (!isConstant(slot))
        note(slot, false);
    for (const Slot slot : instruction.results())
      note(slot, true);
    stretch += suspends(instruction.opcode);
  }
  return usage;
}

/// Gives the number of slots that they take.
Slot placeTemporaries(const Function& function, std::vector<Usage>& usage) {
  Slot count = 0;
  std::vector<Slot> unused;
  for (const Instruction& instruction : function.code) {
    for (const Slot result : instruction.results()) {
      if (!usage[result].temporary || usage[result].slot)
        continue;
      if (unused.empty())
        unused.push_back(count++);
      usage[result].slot = unused.back();
      unused.pop_back();
    }
    for (const Slot slot : instruction.slots)
      if (!isConstant(slot) && usage[slot].temporary &&
          usage[slot].last == function.indexOf(instruction) &&
          std::exchange(usage[slot].seen, false))
        unused.push_back(*usage[slot].slot);
  }
  return count;
}

QuickOperands quickOperandsOf(llvm::ArrayRef<Slot> operands) {
  QuickOperands quick;
  for (std::size_t place = 0; place < quick.indices.size(); ++place) {
    const Slot slot = operands[std::min(place, operands.size() - 1)];
    quick.indices[place] = slot & ~constantBit;
    quick.areConstant[place] = isConstant(slot);
  }
  return quick;
}

} // namespace

std::vector<std::uint32_t> countAssignments(const Draft& draft) {
  std::vector<std::uint32_t> assignments(draft.registerBits.size());
  for (const Instruction& instruction : draft.function.code)
    for (const Slot result : instruction.results())
      ++assignments[result];
  return assignments;
}

std::vector<bool> findReadRegisters(const Draft& draft) {
  std::vector<bool> read(draft.registerBits.size());
  for (const Instruction& instruction : draft.function.code)
    for (const Slot slot : instruction.operands())
      if (!isConstant(slot))
        read[slot] = true;
  return read;
}

void assignSlots(Draft& draft) {
  Function& function = draft.function;
  std::vector<Usage> usage = findUsage(draft);
  const std::vector<std::uint32_t> assignments = countAssignments(draft);
  Slot next = function.firstLasting = placeTemporaries(function, usage);
  const auto placeLasting = [&](bool assignedOnce) {
    for (auto [use, count] : llvm::zip(usage, assignments))
      if (use.seen && !use.slot && (count == 1) == assignedOnce)
        use.slot = next++;
    return next;
  };
  function.firstVariable = placeLasting(true);
  function.registerCount = placeLasting(false);

  for (Instruction& instruction : function.code) {
    for (Slot& slot : instruction.slots)
      slot = isConstant(slot) ? slot : *usage[slot].slot;
    if (instruction.resultCount == 0)
      continue;
    instruction.resultIsOperand = llvm::is_contained(instruction.operands(), instruction.slots[0]);
    instruction.resultIsTemporary = instruction.slots[0] < function.firstLasting;
    if (instruction.opcode <= Opcode::ComputeOne)
      instruction.quick = quickOperandsOf(instruction.operands());
  }
}

} // namespace cureduce::emulator
