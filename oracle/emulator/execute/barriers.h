// The barriers of a block.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// Opens the barriers of the running block at which nobody is missing any more.
void settleBarriers(Machine& machine);

/// Ends the run of a block in which every thread waits.
[[noreturn]] void reportDeadlock(Machine& machine);

} // namespace cureduce::emulator
