// The state of a block and of its warps.
#pragma once

#include "oracle/emulator/machine/clocks.h"
#include "oracle/emulator/machine/frame.h"
#include "oracle/emulator/machine/loop_watch.h"
#include "oracle/emulator/machine/object.h"

namespace cureduce::emulator {

/// Lanes of a warp that stand at one instruction of one frame.
struct Path {
  enum class State : std::uint8_t {
    Ready,
    /// They spin, and have given up the rest of the warp's turn.
    Yielded,
    /// `next` is the instruction in which they wait for the block, or for other lanes.
    AtBarrier,
    AtCollective,
    /// They run `next` again after each change that async/ makes in their cluster.
    Waiting,
  };

  Frame* frame = nullptr;
  const Instruction* next = nullptr;
  LaneMask lanes = 0;
  State state = State::Ready;
  std::uint8_t barrier = 0;
};

/// Bytes that an asynchronous operation owns until a thread waits for it.
struct Loan {
  Object* object = nullptr;
  const Form* form = nullptr;
  Site site = 0;
  Access::Kind kind = Access::Kind::Read;
  LaneMask lanes = 0;
  Lanes offsets{};
  unsigned size = 0;
};

/// A `cp.async` that has not been waited for.
struct PendingCopy {
  LaneMask lanes = 0;
  /// For each lane, how many groups it has committed since.
  std::array<std::uint32_t, warpSize> age{};
  Register destination;
  /// Each has four bytes of the data.
  std::vector<Register> pieces;
  std::vector<Loan> loans;
};

/// The asynchronous operations that a thread or a warpgroup commits in groups.
struct Groups {
  /// Bulk copies have two: this one for their reads, and the next for their writes.
  StreamId stream = 0;
  Time committed = 0;
};

struct Warp {
  /// In its block.
  unsigned index = 0;
  bool started = false;
  /// Whether its turn ended within a stretch, where no other of its lanes may run first.
  bool interrupted = false;
  /// The lanes that have not exited.
  LaneMask live = 0;
  /// All but the one that is running.
  std::vector<Path> paths;
  /// The lanes that have run in this turn.
  LaneMask moved = 0;
  WarpClock clock;
  LoopWatch watch;
  std::vector<PendingCopy> copies;
  /// What async/ keeps for it.
  struct Async {
    /// For each lane; empty until one is used.
    std::vector<Groups> bulkGroups;
    /// Only the first warp of a warpgroup has the stream.
    Groups products;
    bool hasFencedProducts = false;
    /// The lanes whose wait for an `mbarrier` fails at its next try.
    LaneMask timedOut = 0;
    /// The lanes that have arrived at the cluster's barrier, which is not yet complete.
    LaneMask atCluster = 0;
  } async;
  /// Lanes that have shuffled from a lane which took no part. That is a finding if they use the
  /// value.
  LaneMask strayReaders = 0;
  Finding strayShuffle;
};

struct Barrier {
  /// For each warp, the lanes that have arrived.
  std::array<LaneMask, warpSize> arrived{};

  std::uint32_t arrivals = 0;
  /// Where not all threads take part.
  std::optional<std::uint32_t> expected;
  /// For `bar.red`.
  std::uint32_t votesFor = 0;
  std::uint8_t voteMarks = 0;
  /// What the arrivals bring to those who wait, where not all threads take part.
  WarpTimes seen{};
  Knowledge knowledge;

  /// The first arrival at a barrier that all threads must reach in the same way.
  struct Opener {
    const Instruction* instruction = nullptr;
    std::uint64_t chain = 0;
    std::uint64_t thread = 0;
    Location location;
  } opener;
};

inline constexpr unsigned barriersPerBlock = 16;

/// An `mbarrier`.
struct PhaseBarrier {
  StreamId stream = 0;
  Time phase = 0;
  std::int64_t expected = 0;
  std::int64_t pending = 0;
  /// In this phase.
  std::int64_t expectedBytes = 0;
  std::int64_t arrivedBytes = 0;
  /// What this phase's arrivals bring, and what the completed phases give to those who wait.
  Knowledge arriving;
  Knowledge completed;
  Moment made;
  Location madeAt;
  Location expectedAt;
  /// Those who have seen the last phase end, until one is known to come before the end of this one.
  std::vector<Moment> waiters;
  Location awaitedAt;
  bool followsWaiter = false;
};

/// Another block's use of a block's shared memory.
struct RemoteUse {
  Moment moment;
  Location location;
};

struct Block {
  std::uint64_t number = 0;
  /// In its cluster.
  std::uint32_t rank = 0;
  Dim3 id;
  std::uint32_t liveThreads = 0;
  std::vector<Warp> warps;
  std::vector<Object> shared;
  /// As many as have been used.
  std::vector<Barrier> barriers;
  BlockClock clock;
  /// By their generic addresses.
  std::map<std::uint64_t, PhaseBarrier> phaseBarriers;
  /// The latest of each thread and stream, unless an exited thread of this block came after it.
  std::map<std::pair<std::uint32_t, StreamId>, RemoteUse> remoteUses;
};

/// Blocks that run together. A launch without clusters has one block in each.
struct Cluster {
  std::vector<Block> blocks;
  /// Of its barrier, as for a `PhaseBarrier`.
  Knowledge arriving;
  Knowledge completed;
  /// How often waits have timed out since anything last changed for them.
  unsigned timeouts = 0;
};

} // namespace cureduce::emulator
