// Finds accesses of two threads to one place, one of them a write, that nothing puts in order.
#pragma once

#include "oracle/emulator/checks/touch.h"

namespace cureduce::emulator {

/// Checks and records the touch. Gives the lanes whose atomic leaves a value that depends on the
/// order of threads. Lanes count as coming in the order in which an atomic takes them.
LaneMask checkRaces(Machine& machine, const Touch& touch);

} // namespace cureduce::emulator
