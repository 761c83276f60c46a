// Marks flow through branches: what is assigned under a marked branch is no evidence, and nor is
// what would have been assigned had the branch gone another way.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// For the running lanes, at a branch whose condition has these marks.
void enterMarkedBranch(Machine& machine, const Instruction& branch, Tags marks);

/// For lanes that jump to this instruction of their frame.
void leaveMarkedBranches(Frame& frame, std::uint32_t target, LaneMask lanes);

} // namespace cureduce::emulator
