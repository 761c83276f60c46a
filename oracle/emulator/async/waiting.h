// Lanes that wait for an `mbarrier`, for their cluster or for their warpgroup.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// Sets aside the lanes that have to run the instruction again, lets the others go on after it, and
/// gives the next instruction to run.
const Instruction* waitWith(Machine& machine, const Instruction& instruction, LaneMask waiting);
/// After any change that a waiting lane of the cluster may be waiting for.
void wakeWaiters(Machine& machine);

/// A wait for an `mbarrier` may fail, and a kernel may do other work then. So where no thread of
/// the cluster can go on, these waits fail. False where there are none, or they have long failed in
/// vain.
bool timeOutWaits(Machine& machine);
/// Names each place at which threads wait, and what they wait for.
void reportEndlessWaits(Machine& machine);

/// Opens the cluster's barrier if no live thread is missing.
void settleClusterBarrier(Machine& machine);
/// Ends the lanes' `cp.async` that are at least so many groups old.
void endCopies(Machine& machine, LaneMask lanes, std::uint64_t dueAge);

} // namespace cureduce::emulator
