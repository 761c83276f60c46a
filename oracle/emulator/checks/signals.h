// How fences and strong accesses release and acquire. All functions speak of the machine's running
// lanes.
#pragma once

#include "oracle/emulator/checks/touch.h"

namespace cureduce::emulator {

/// Whether the operation's scope includes the threads of other blocks.
inline bool reachesOtherBlocks(const Machine& machine, const Form& form) {
  return form.scope >= (machine.clusterShape == Dim3{} ? Scope::Device : Scope::Cluster) ||
         machine.leniency.scopesAreWide;
}

void noteFence(Machine& machine, const Form& form);
void noteLoad(Machine& machine, const Touch& touch);
void noteStore(Machine& machine, const Touch& touch);

/// What one lane's atomic has done.
struct LaneUpdate {
  unsigned lane = 0;
  /// A `cas` that fails writes nothing.
  bool writes = true;
  bool changes = true;
};

/// The lanes are in the order in which they ran.
void noteUpdates(Machine& machine, const Touch& touch, std::span<const LaneUpdate> updates);

} // namespace cureduce::emulator
