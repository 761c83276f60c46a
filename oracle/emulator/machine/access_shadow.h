// Who last read and wrote each part of an object.
#pragma once

#include "oracle/emulator/code/code.h"
#include "oracle/emulator/machine/clocks.h"
#include "oracle/emulator/machine/zeroed.h"

namespace cureduce::emulator {

/// What the records of accesses with the same circumstances share.
struct AccessEvent {
  Site site = 0;
  Time time = 0;
  std::uint32_t phase = 0;
  /// Where other threads have stored the same value, the lanes that stored it here; else 0.
  LaneMask echoes = 0;
  Access::Kind kind = Access::Kind::Read;
  Strength strength = Strength::Weak;
  bool blockScope = false;
  /// The same for atomics whose order makes no difference to the final value; else 0.
  std::uint8_t commutes = 0;
};

/// Those of a run, each once. The first stands for no access.
struct AccessEvents {
  std::vector<AccessEvent> all{1};
  /// Their indices, by their packed fields.
  llvm::DenseMap<std::pair<std::uint64_t, std::uint64_t>, std::uint32_t> numbers;
};

struct AccessRecord {
  /// Counted through the launch.
  std::uint32_t thread;
  /// An index into `AccessEvents::all`; 0 where there has been no access.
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

struct AccessShadow {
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
