// The steps from a draft to a function that the machine runs, in their order.
#pragma once

#include "oracle/emulator/code/linker.h"
#include "oracle/emulator/code/scopes.h"

namespace cureduce::emulator {

/// Turns accesses such as `[%SP+8]` into `LoadFrame` and `StoreFrame`, and gives the lifetime
/// markers their `Local`.
void resolveFramePlaces(Draft& draft, const Linker& linker);

/// Ends every block with a branch, and replaces labels by the indices of instructions.
void resolveLabels(Draft& draft);

/// Lets temporaries share slots, so that a frame stays small enough for the processor's cache.
void assignSlots(Draft& draft);

/// For each register, how many instructions assign it.
std::vector<std::uint32_t> countAssignments(const Draft& draft);

} // namespace cureduce::emulator
