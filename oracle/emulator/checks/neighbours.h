// A launch beside others: the blocks of a cluster, which may exit at any time, and the kernel ahead
// of an early launch, which may still be running.
#pragma once

#include "oracle/emulator/checks/touch.h"

namespace cureduce::emulator {

/// For a lane's access to the shared memory of another block of its cluster.
void noteRemoteUse(Machine& machine, Block& owner, unsigned lane);
/// For the running lanes, once they no longer count as live.
void noteExit(Machine& machine);

/// For an object with `earlierWrites`.
void checkGridAhead(Machine& machine, const Touch& touch);

} // namespace cureduce::emulator
