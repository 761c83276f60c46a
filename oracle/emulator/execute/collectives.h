// The instructions in which the lanes of a mask wait for each other, and then share values.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// Completes those of the running warp for which no lane is missing any more.
void settleCollectives(Machine& machine);

/// For an instruction that all 32 lanes must run together.
void requireWholeWarp(Machine& machine);

} // namespace cureduce::emulator
