// What happens before what, and how barriers and exchanges between lanes pass that on. All
// functions speak of the machine's running warp.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// When and by whom an earlier access was made.
struct Moment {
  std::uint32_t thread = 0;
  Time time = 0;
  std::uint32_t phase = 0;
};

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

void noteWarpSync(Machine& machine, LaneMask lanes);
/// A shuffle or a vote orders no memory, but by custom it passes on what a lane has acquired.
void noteExchange(Machine& machine, LaneMask lanes);

void noteBlockSync(Machine& machine);
/// For a barrier of only some warps.
void noteArrival(Machine& machine, Barrier& barrier);
void noteDeparture(const Barrier& barrier, WarpClock& waiter, LaneMask lanes);

} // namespace cureduce::emulator
