// A place in memory through which threads synchronise, with the clock of what was released there.
#pragma once

#include "oracle/emulator/sync/clock.h"

#include <llvm/ADT/SmallVector.h>

namespace cureduce::emulator {

/// One clock for operations with the scope of a block, and one for those of the device or the
/// system. The scope of a cluster counts as the wider, unless a cluster is one block.
struct ScopedClock {
  Clock block = nullptr;
  Clock device = nullptr;

  bool operator==(const ScopedClock&) const = default;
  explicit operator bool() const { return block || device; }
  void join(Clocks& clocks, const ScopedClock& other) {
    if (block == device && other.block == other.device) {
      clocks.join(block, other.block);
      device = block;
    } else {
      clocks.join(block, other.block);
      clocks.join(device, other.device);
    }
  }
};

/// Up to eight bytes within one aligned word of an object.
struct WordPart {
  std::uint64_t word = 0;
  std::uint8_t mask = 0;

  WordPart(std::uint64_t offset, unsigned size)
      : word(offset / 8), mask(((1U << size) - 1) << offset % 8) {}
};

/// It lasts as long as its release sequence: a store ends it, and an atomic update continues it.
struct SyncObject {
  /// Its `WordPart::mask`.
  std::uint8_t mask = 0;
  /// No two in a run have the same.
  std::uint64_t sequence = 0;
  /// What has been released to all blocks. Each block keeps what it has released to itself.
  Clock released = nullptr;
};

/// Those of one object, by word.
using SyncObjects = llvm::DenseMap<std::uint64_t, llvm::SmallVector<SyncObject, 1>>;

} // namespace cureduce::emulator
