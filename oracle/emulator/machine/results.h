// What a run leaves in its buffers, and what it has printed.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// Moves the outputs into the machine's outcome, and with checks, their marks.
void collectBuffers(Machine& machine);

} // namespace cureduce::emulator
