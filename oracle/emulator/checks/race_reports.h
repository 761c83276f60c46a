// Puts a conflict between two accesses into words.
#pragma once

#include "oracle/emulator/checks/touch.h"

namespace cureduce::emulator {

/// One lane of a touch, and the earlier access that it meets.
struct Conflict {
  const Touch& touch;
  unsigned lane;
  AccessRecord earlier;
};

/// `missing` is as much as the two accesses tell by themselves.
void reportRace(Machine& machine, const Conflict& conflict, MissingOrder::Kind missing);
/// For accesses that are ordered only by custom.
void reportMissingFence(Machine& machine, const Conflict& conflict);
/// For bytes that are both written and read through the read-only cache.
void reportStaleCache(Machine& machine, const Conflict& conflict);

} // namespace cureduce::emulator
