// Who last read and wrote each part of an object.
#pragma once

#include "oracle/emulator/machine/zeroed.h"

#include <cstdint>

namespace cureduce::emulator {

struct AccessRecord {
  /// Counted through the launch.
  std::uint32_t thread;
  /// An index into the race detector's events; 0 where there has been no access.
  std::uint32_t event;
};

/// Each array is made when it is first needed.
struct AccessLog {
  Zeroed<AccessRecord> latest;
  /// Of the earlier accesses that do not happen before the latest, the one farthest from it.
  Zeroed<AccessRecord> rival;
  /// The last plain access that an atomic has followed. Other threads' atomics still race with it.
  Zeroed<AccessRecord> plain;
};

struct History {
  /// A record covers 2^shift bytes: as many as the narrowest access so far.
  unsigned shift = 3;
  AccessLog writes;
  AccessLog reads;
  Zeroed<AccessRecord> nonCoherentReads;
};

/// What a run learns about the way in which threads share an object.
struct Sharing {
  bool readAtomically = false;
  /// Atomics of several threads met in it, with no barrier between them.
  bool contended = false;
  /// Plain accesses met in it that only a lock or the like puts in order.
  bool lockOrdered = false;
};

} // namespace cureduce::emulator
