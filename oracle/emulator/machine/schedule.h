// The choices that CUDA leaves to the hardware: which block, warp and lane goes next, and which
// lanes run together. They are the plain ones, their reverse, or drawn from a seed.
#pragma once

#include "oracle/emulator/machine/register.h"
#include "oracle/emulator/outcome.h"

namespace cureduce::emulator {

constexpr unsigned nthLane(LaneMask lanes, unsigned skipped) {
  for (; skipped > 0; --skipped)
    lanes &= lanes - 1;
  return firstLane(lanes);
}

/// An order of the numbers below `count`.
struct Permutation {
  std::uint64_t count = 1;
  std::uint64_t first = 0;
  /// It has no factor in common with `count`.
  std::uint64_t stride = 1;

  std::uint64_t operator[](std::uint64_t step) const { return (first + step * stride) % count; }
};

class Schedule {
public:
  explicit Schedule(const Options& options);

  bool isRandom() const { return seed_ != 0; }
  /// Whether blocks run side by side, one strong access at a time, and in each round in the
  /// reverse order of the round before.
  bool zigzags() const { return zigzags_; }

  /// An order for blocks or for warps.
  Permutation orderOf(std::uint64_t count);
  /// How many blocks run side by side, even if none of them waits for another.
  unsigned blocksAtOnce() const { return blocksAtOnce_; }
  /// The lane that goes first.
  unsigned pick(LaneMask lanes);
  /// Whether other warps go first, before an access through which threads may meet.
  bool interrupts() { return below(interruptionsOutOf) < interruptions_; }
  /// Whether some lanes wait a moment, so that others may catch up with them.
  bool delays() { return isRandom() && below(2) == 0; }
  /// For each of the lanes, those among them that run together with it.
  Lanes groupsOf(LaneMask lanes);
  /// A number below `bound` that stays the same through the run, and is 0 without a seed.
  std::uint64_t fixedChoice(std::uint64_t key, std::uint64_t bound) const {
    return isRandom() ? scramble(seed_ + key) % bound : 0;
  }
  /// The same for the same lanes each time.
  unsigned electedOf(LaneMask lanes) const {
    const unsigned count = std::popcount(lanes);
    return nthLane(lanes, reversed_ ? count - 1 : fixedChoice(lanes, count));
  }

private:
  static constexpr unsigned interruptionsOutOf = 8;

  std::uint64_t below(std::uint64_t bound);

  bool reversed_;
  bool zigzags_;
  std::uint64_t seed_;
  std::uint64_t state_;
  bool shuffles_ = false;
  unsigned interruptions_ = 0;
  unsigned blocksAtOnce_ = 1;
  unsigned groups_ = 1;
};

} // namespace cureduce::emulator
