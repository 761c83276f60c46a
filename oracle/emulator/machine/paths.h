// Which lanes of a warp run next: those that are earliest in the text, so that lanes which a branch
// has parted meet again where its ways do.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// Sets lanes aside, together with any that are ready at the same place.
void park(Warp& warp, const Path& path);

/// Enters the earliest ready path, and gives its instruction; null where none is ready.
const Instruction* resume(Machine& machine);

/// Makes those of the lanes ready that are in this state. They go on after a barrier or a
/// collective, and else where they stand.
void wake(Warp& warp, Path::State waiting, LaneMask lanes);

/// Enters each path of the cluster that is in this state, at its instruction, and then visits it.
void forEachPath(Machine& machine, Path::State state, llvm::function_ref<void(const Path&)> visit);

} // namespace cureduce::emulator
