// `mbarrier`: a barrier in shared memory, whose phase ends when all arrivals and bytes have come.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

struct FoundBarrier {
  PhaseBarrier* barrier = nullptr;
  Block* owner = nullptr;
};

/// The one at a generic address, for one lane. Stops the run, with a finding, where there is none.
FoundBarrier barrierAt(Machine& machine, std::uint64_t address, unsigned lane);
/// The one that the instruction's first operand names.
FoundBarrier barrierOf(Machine& machine, const Instruction& instruction, unsigned lane);

/// For an operation whose bytes the barrier counts.
inline Agent agentFor(const PhaseBarrier& barrier, std::optional<unsigned> issuer) {
  return {barrier.stream, barrier.phase, issuer};
}
void completeBytes(Machine& machine, PhaseBarrier& barrier, std::uint64_t bytes);

} // namespace cureduce::emulator
