// The steps from a draft to a function that the machine runs, in their order.
#pragma once

#include "oracle/emulator/code/linker.h"
#include "oracle/emulator/code/scopes.h"

namespace cureduce::emulator {

/// Lets each scope start by unsetting those of its registers that it may read before it assigns
/// them.
void unsetRegisters(Draft& draft, Linker& linker);
/// A copy of unset bits into the register.
Instruction unsetting(Slot slot, bool mayBePadding, Linker& linker);

/// Turns accesses such as `[%SP+8]` into `LoadFrame` and `StoreFrame`, and gives the lifetime
/// markers their `Local`.
void resolveFramePlaces(Draft& draft, const Linker& linker);

/// Ends every block with a branch, and replaces labels by the indices of instructions.
void resolveLabels(Draft& draft);

/// Makes most copies needless, and turns those into `Opcode::Nothing`.
void forwardCopies(Draft& draft);

/// Makes one register of two that a copy joins, where they never hold different values that are
/// both needed.
void mergeCopies(Draft& draft);

/// Puts each block after those that lead to it, and each loop before all that follows it. Lanes
/// that wait for the earliest ones then meet as soon as they can. Drops what cannot be reached,
/// and `Opcode::Nothing`.
void orderBlocks(Function& function);

/// Lets temporaries share slots, so that a frame stays small enough for the processor's cache.
void assignSlots(Draft& draft);

/// For each register, how many instructions assign it.
std::vector<std::uint32_t> countAssignments(const Draft& draft);
/// For each register, whether an instruction reads it.
std::vector<bool> findReadRegisters(const Draft& draft);

void forEachTarget(Function& function, Instruction& instruction, auto visit) {
  if (instruction.opcode == Opcode::Jump || instruction.opcode == Opcode::Branch)
    visit(instruction.target);
  if (instruction.opcode == Opcode::Branch)
    visit(instruction.otherwise);
  if (instruction.opcode == Opcode::BranchIndexed)
    llvm::for_each(function.tables[instruction.detail], visit);
}

} // namespace cureduce::emulator
