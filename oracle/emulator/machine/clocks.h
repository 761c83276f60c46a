// What threads know of each other's progress. checks/ordering.h and checks/signals.h keep it up to
// date.
#pragma once

#include "oracle/emulator/observer.h"
#include "oracle/emulator/sync/sync_object.h"

namespace cureduce::emulator {

/// Asynchronous operations end in the turns of a stream: the phases of an `mbarrier`, or the groups
/// that a thread commits. A clock has a time for each stream, as it has for each thread. 0 is none.
using StreamId = std::uint32_t;

/// When and by whom an earlier access was made.
struct Moment {
  std::uint32_t thread = 0;
  /// Or the turn of its stream.
  Time time = 0;
  std::uint32_t phase = 0;
  StreamId stream = 0;
};

/// What threads have learnt through fences and flags, and pass on when they meet.
struct Knowledge {
  /// What comes before them by the memory model.
  Clock known = nullptr;
  /// What comes before them only by custom, as a fence is missing.
  Clock assumed = nullptr;
  /// What `fence.sc` has made ready to be published, and what has been read for it to acquire.
  ScopedClock fenced;
  ScopedClock heard;
  /// What comes before them in every execution, through `mbarrier`, a cluster's barrier, or the
  /// wait for asynchronous operations.
  Clock certain = nullptr;
  /// What comes before a proxy fence that comes before them.
  Clock proxied = nullptr;
  /// Whether `griddepcontrol.wait` comes before them.
  bool followsGridAhead = false;

  bool operator==(const Knowledge&) const = default;
  void join(Clocks& clocks, const Knowledge& other) {
    clocks.join(known, other.known);
    clocks.join(assumed, other.assumed);
    fenced.join(clocks, other.fenced);
    heard.join(clocks, other.heard);
    clocks.join(certain, other.certain);
    clocks.join(proxied, other.proxied);
    followsGridAhead |= other.followsGridAhead;
  }
};

/// The first halves of a thread's release and acquire patterns.
struct OpenPatterns {
  /// For its later strong writes to publish.
  ScopedClock released;
  /// What its strong reads have found, for it to acquire later.
  ScopedClock observed;
};

struct LaneClock {
  WarpTimes lanesSeen{};
  /// Beyond that of its block.
  Knowledge knowledge;
  /// Those with a fence, which serve every address.
  OpenPatterns patterns;
};

struct WarpClock {
  WarpTimes warpsSeen{};
  /// Of the last `__syncwarp` of all lanes.
  Time synchronised = 0;
  /// The lanes that have run a fence, and those that have any `knowledge`.
  LaneMask fenced = 0;
  LaneMask informed = 0;
  /// Whether a lane has learnt something since all of them last exchanged values.
  bool hasNews = false;
  /// Empty until the lanes differ.
  std::vector<LaneClock> lanes;

  void reset() {
    warpsSeen = {};
    synchronised = fenced = informed = 0;
    lanes.clear();
  }
  LaneClock& lane(unsigned index) {
    lanes.resize(warpSize);
    return lanes[index];
  }
  /// For adding to it.
  Knowledge& knowledgeOf(unsigned index) {
    informed |= LaneMask{1} << index;
    hasNews = true;
    return lane(index).knowledge;
  }
};

struct BlockClock {
  /// What the block's threads have released through one `SyncObject`.
  struct Releases {
    std::uint64_t sequence = 0;
    Clock clock = nullptr;
    /// Whether all of it has been released to the other blocks too.
    bool isPublic = true;
  };

  Time now = 0;
  /// Of the last barrier of all threads.
  Time barrier = 0;
  /// How often the block has arrived at the grid's barrier.
  std::uint32_t phase = 0;
  /// Whether any of its threads has run a fence or a release.
  bool hasReleased = false;
  /// What all its threads know.
  Knowledge knowledge;
  /// By address.
  llvm::DenseMap<std::uint64_t, Releases> releases{};
  /// The patterns without a fence, which serve one address. By address and thread.
  llvm::DenseMap<std::pair<std::uint64_t, std::uint32_t>, OpenPatterns> patterns{};
};

/// Rules of the memory model that a run waives, to learn which of them a race breaks.
struct Leniency {
  bool scopesAreWide = false;
  bool readsAcquire = false;
  bool writesRelease = false;

  bool operator==(const Leniency&) const = default;
};

} // namespace cureduce::emulator
