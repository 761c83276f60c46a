// What happens before what, and how barriers and exchanges between lanes pass that on. All
// functions speak of the machine's running warp.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// Whether that part of the lane's knowledge, or of its block's, has the access.
bool knows(Machine& machine, Clock Knowledge::* part, Moment earlier, unsigned lane);

/// Whether barriers put the access before the lane's next one, and so do in every execution.
bool isAlwaysBefore(Machine& machine, Moment earlier, unsigned lane);

/// The order that fences and atomics give. Another execution could have it the other way round.
enum class Precedence {
  None,
  /// The reader lacks a fence that CUDA's own examples lack too.
  ByCustom,
  ByModel,
};

Precedence precedenceOf(Machine& machine, Moment earlier, unsigned lane);

/// Everything that comes before the next access of the running lanes: a release publishes it.
class Past {
public:
  /// Advances the block's time.
  explicit Past(Machine& machine);
  Clock of(unsigned lane) const;

private:
  Machine& machine_;
  Time now_;
  /// What holds for every lane.
  Clock common_;
};

/// What the lanes pass on where they arrive at an `mbarrier` or at their cluster's barrier: all
/// that they know and have done. It advances the block's time.
Knowledge knowledgeOf(Machine& machine, LaneMask lanes);
/// The same for a relaxed arrival, which passes on only what came before a fence.
Knowledge fencedKnowledgeOf(Machine& machine, LaneMask lanes);
/// That the operations in the first `turns` of a stream have ended.
Knowledge endOfTurns(Machine& machine, StreamId stream, Time turns);
void learn(Machine& machine, LaneMask lanes, const Knowledge& news);

void noteWarpSync(Machine& machine, LaneMask lanes);
/// A shuffle or a vote orders no memory, but by custom it passes on what a lane has acquired.
void noteExchange(Machine& machine, LaneMask lanes);

void noteBlockSync(Machine& machine);
/// For a barrier of only some warps.
void noteArrival(Machine& machine, Barrier& barrier);
void noteDeparture(const Barrier& barrier, WarpClock& waiter, LaneMask lanes);

} // namespace cureduce::emulator
