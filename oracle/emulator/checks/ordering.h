// What happens before what: through barriers, `__syncwarp`, and fences with atomics.
#pragma once

#include "oracle/emulator/code/form.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace cureduce::emulator {

class Machine;

/// Counts the synchronisations of one block. An access bears the time at which it was made, and
/// whoever has *seen* a later time of that thread comes after it.
using Time = std::uint32_t;
/// For each warp of a block, or for each lane of a warp.
using WarpTimes = std::array<Time, warpSize>;

struct BlockClock {
  Time now = 0;
  /// Of the last barrier of all threads.
  Time barrier = 0;
  /// How often the block has arrived at the grid's barrier.
  std::uint32_t phase = 0;
};

/// The releases that a thread has acquired: those up to `sequence` through one of `gates`. A gate
/// is a bit that stands for the addresses with one hash.
struct Acquired {
  std::uint64_t sequence = 0;
  std::uint64_t gates = 0;

  void join(Acquired other) {
    sequence = std::max(sequence, other.sequence);
    gates |= other.gates;
  }
};

struct LaneClock {
  WarpTimes lanesSeen{};
  /// Of its last fence, and of the last one that reaches beyond its block.
  Time fence = 0;
  Time wideFence = 0;
  Acquired acquired;
};

struct WarpClock {
  WarpTimes warpsSeen{};
  /// Of the last `__syncwarp` of all lanes.
  Time synchronised = 0;
  /// Empty until the lanes differ.
  std::vector<LaneClock> lanes;

  void reset() {
    warpsSeen = {};
    synchronised = 0;
    lanes.clear();
  }
  LaneClock& lane(unsigned index) {
    lanes.resize(warpSize);
    return lanes[index];
  }
  bool hasFenced(unsigned index) const { return !lanes.empty() && lanes[index].fence != 0; }
};

/// When and by whom an earlier access was made.
struct Moment {
  std::uint32_t thread = 0;
  Time time = 0;
  std::uint32_t phase = 0;
};

enum class Precedence {
  /// In every execution.
  Always,
  /// In this execution, through atomics: another could have them the other way round.
  ThisTime,
  None,
};

/// All functions speak of the machine's running warp.
class Ordering {
public:
  Precedence precedence(const Machine& machine, Moment earlier, unsigned lane) const;

  static void syncWarp(Machine& machine, LaneMask lanes);
  void syncBlock(Machine& machine) const;
  /// For a barrier of only some warps: `seen` gathers what each arrival brings.
  static void arrive(Machine& machine, WarpTimes& seen);
  void depart(Machine& machine, WarpClock& waiter, const WarpTimes& seen) const;

  static void fence(Machine& machine, LaneMask lanes, bool blockScope);
  /// For an atomic write, and for an atomic read. A fence after the read is not asked for: few
  /// programs have one, and GPUs do not need it.
  void release(Machine& machine, unsigned lane, std::uint64_t address);
  void acquire(Machine& machine, unsigned lane, std::uint64_t address) const;

private:
  /// A thread, a warp or a block, by its first thread.
  enum class Group : std::uint32_t { Thread, Warp, Block };
  struct Release {
    Time time = 0;
    /// The same for other blocks.
    Time wideTime = 0;
    Acquired through;
  };

  void publish(Group group, std::uint32_t first, Release release);
  bool isPublished(Group group, std::uint32_t first, Time time, bool wide, Acquired acquired) const;
  void shareAcquired(Machine& machine) const;

  llvm::DenseMap<std::pair<std::uint32_t, Group>, llvm::SmallVector<Release, 1>> releases_;
  /// For each address that has been released, the gates that it passes on.
  llvm::DenseMap<std::uint64_t, std::uint64_t> gates_;
  std::uint64_t sequence_ = 0;
};

} // namespace cureduce::emulator
