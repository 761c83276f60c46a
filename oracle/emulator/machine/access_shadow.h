// Who last read and wrote each part of an object.
#pragma once

#include "oracle/emulator/code/code.h"
#include "oracle/emulator/machine/clocks.h"
#include "oracle/emulator/machine/zeroed.h"

#include <map>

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
  /// Whether its scope leaves out other blocks.
  bool isNarrow = false;
  /// Whether it is an `atom`, which reads what all earlier atomics have left, and not a `red`.
  bool observes = false;
  /// The same for atomics whose order makes no difference to the final value; else 0.
  std::uint8_t commutes = 0;
  /// Whether `cp.async` makes it, which NVIDIA's own kernels mix with `wgmma` without a proxy
  /// fence.
  bool isCopy = false;
  /// Of an `Agent`, whose turn is then the `time`.
  StreamId stream = 0;
};

/// Those of a run, each once. The first stands for no access.
struct AccessEvents {
  std::vector<AccessEvent> all{1};
  /// Their indices, by their packed fields.
  llvm::DenseMap<std::pair<std::uint64_t, std::uint64_t>, std::uint32_t> numbers;
};

struct AccessRecord {
  /// Keeps the access of an `Agent` from counting as one of its thread's block.
  static constexpr std::uint32_t agentBit = 1U << 31;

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

/// The asynchronous operations that own a piece of memory.
struct Borrowers {
  AccessRecord latest;
  std::uint32_t count;
};

/// An access to some bytes of a word.
struct PartialRecord {
  AccessRecord record;
  /// As in `WordPart`.
  std::uint8_t mask = 0;
};

struct AccessShadow {
  /// A record covers 2^shift bytes: as many as the narrowest access so far.
  unsigned shift = 3;
  AccessLog writes;
  AccessLog reads;
  Zeroed<AccessRecord> nonCoherentReads;
  Zeroed<Borrowers> borrowers;
  /// How many lanes' loans have not ended.
  std::uint64_t loans = 0;
  /// Each thread's first strong read of the latest write to some bytes, where nothing else orders
  /// the two. By word, thread and `WordPart::mask`; the value is the event.
  std::map<std::tuple<std::uint64_t, std::uint32_t, std::uint8_t>, std::uint32_t> observers;
  /// Whether `reads` has had no room for a plain read.
  bool hasOverflowed = false;
  /// Those reads, by word, where `Sharing::partlyOrdered` was known when the object was made.
  std::optional<llvm::DenseMap<std::uint64_t, std::vector<PartialRecord>>> furtherReads;
  std::uint32_t furtherReadCount = 0;
  SyncObjects syncObjects;

  /// For a shared object that another block has had. The logs stay, as their records name their
  /// block.
  void forgetBlock() {
    if (std::exchange(loans, 0) != 0)
      borrowers = {};
    observers.clear();
    furtherReads.reset();
    furtherReadCount = 0;
    syncObjects.clear();
  }
};

/// What a run learns about the way in which threads share an object.
struct Sharing {
  bool readAtomically = false;
  /// Atomics of several threads met in it, with no barrier between them.
  bool contended = false;
  /// A marked branch or address may write it, so in another run atomics could meet in it.
  bool doubted = false;
  /// Plain accesses met in it that only a lock or the like puts in order.
  bool lockOrdered = false;
  /// A plain access came after another thread's atomic only because its own thread had read that.
  bool orderedByReading = false;
  /// A write came after more readers than the shadow remembers, and no barrier of all lay between.
  bool partlyOrdered = false;
  /// The steps of the run when the last race in it was reported.
  std::uint64_t racedAt = 0;
};

} // namespace cureduce::emulator
