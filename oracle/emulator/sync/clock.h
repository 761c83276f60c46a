// A vector clock for launches of millions of threads.
//
// A clock maps keys to rows of 32 times. It is an immutable binary trie, so a copy is one pointer,
// and clocks that grew from each other share most of their nodes. Merging two clocks visits only
// the nodes in which they differ, and remembers its results, so that two counters which all blocks
// update do not cost the square of the launch. Most joins are never asked about, so a join only
// notes its two sides, and the merge waits until someone reads the clock.
#pragma once

#include "oracle/emulator/instructions/operation.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/IntrusiveRefCntPtr.h>

namespace cureduce::emulator {

/// Counts the synchronisations of one block. An access bears the time at which it was made, and
/// whoever has *seen* a later time of that thread comes after it.
using Time = std::uint32_t;
/// For each warp of a block, or for each lane of a warp.
using WarpTimes = std::array<Time, warpSize>;

inline void joinTimes(WarpTimes& times, const WarpTimes& other) {
  for (unsigned index = 0; index < warpSize; ++index)
    times[index] = std::max(times[index], other[index]);
}

struct ClockNode;
/// Null where nothing has been seen.
using Clock = llvm::IntrusiveRefCntPtr<ClockNode>;

/// A row, a branch, or a join that has not been merged yet. Only `Clocks` looks inside.
struct ClockNode : llvm::RefCountedBase<ClockNode> {
  virtual ~ClockNode() = default;

  /// How many joins lie on top of each other here; 0 for a row and for a branch.
  std::uint32_t joins = 0;
  /// Older nodes have lower numbers.
  std::uint64_t number = 0;
  /// The keys below this node differ from `key` only in the bits of `span`, which is 0 for a row.
  std::uint64_t key = 0;
  std::uint64_t span = 0;
  /// Once a join is merged, `low` is its result and `high` is null.
  Clock low;
  Clock high;
};

/// Makes, joins and reads the clocks of one run.
class Clocks {
public:
  /// Merging throws `Stop` once it has visited so many nodes.
  explicit Clocks(std::uint64_t budget) : budget_(budget) {}

  Clock row(std::uint64_t key, const WarpTimes& times);
  void join(Clock& clock, const Clock& other) {
    if (other && other != clock)
      clock = clock ? joined(clock, other) : other;
  }
  /// The same, but merges at once. That keeps a clock small which is joined without end.
  void merge(Clock& clock, const Clock& other);
  /// 0 where the clock has no row for the key.
  Time timeAt(const Clock& clock, std::uint64_t key, unsigned column);

private:
  using Merges = llvm::DenseMap<std::pair<std::uint64_t, std::uint64_t>, Clock>;

  Clock node(std::uint64_t key, std::uint64_t span, Clock low, Clock high);
  Clock joined(const Clock& first, const Clock& second);
  const Clock& settled(const Clock& clock);
  Clock merged(const Clock& first, const Clock& second);
  Clock mergedRows(const Clock& first, const Clock& second);
  Clock mergedHalves(const Clock& first, const Clock& second);
  Clock mergedOrRecalled(const Clock& first, const Clock& second);

  std::uint64_t budget_;
  std::uint64_t nodes_ = 0;
  /// By the numbers of the two nodes. What is not asked for during two generations is forgotten.
  Merges recent_;
  Merges older_;
};

} // namespace cureduce::emulator
