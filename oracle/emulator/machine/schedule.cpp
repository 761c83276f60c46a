#include "oracle/emulator/machine/schedule.h"

namespace cureduce::emulator {

Schedule::Schedule(const Options& options)
    : reversed_(options.alternative), zigzags_(options.zigzag), seed_(scramble(options.schedule)),
      state_(seed_) {
  if (zigzags_) {
    interruptions_ = interruptionsOutOf;
    blocksAtOnce_ = 32;
  }
  if (!isRandom())
    return;
  // Choices that are each drawn anew would make all runs alike on the whole. So a seed also sets
  // the habits of its run, from nearly one thread after another to all of them in step.
  const auto habit = [&](std::initializer_list<unsigned> choices) {
    return choices.begin()[below(choices.size())];
  };
  shuffles_ = habit({0, 1, 1, 1}) != 0;
  interruptions_ = habit({1, interruptionsOutOf / 2, interruptionsOutOf});
  blocksAtOnce_ = habit({1, 4, 32});
  groups_ = habit({1, 2, 4, 1024});
}

std::uint64_t Schedule::below(std::uint64_t bound) { return (scramble(++state_) >> 16) % bound; }

Permutation Schedule::orderOf(std::uint64_t count) {
  if (!shuffles_)
    return reversed_ ? Permutation{count, count - 1, count - 1} : Permutation{count};
  Permutation order{count, below(count), 1 + below(count)};
  while (std::gcd(order.stride, count) != 1)
    --order.stride;
  return order;
}

unsigned Schedule::pick(LaneMask lanes) {
  if (!shuffles_)
    return reversed_ ? std::bit_width(lanes) - 1 : firstLane(lanes);
  return nthLane(lanes, below(std::popcount(lanes)));
}

Lanes Schedule::groupsOf(LaneMask lanes) {
  Lanes groups{};
  if (groups_ == 1) {
    groups.fill(lanes);
    return groups;
  }
  Lanes numbers{};
  for (const unsigned lane : EachLane{lanes})
    numbers[lane] = below(groups_);
  for (const unsigned lane : EachLane{lanes})
    groups[lane] =
        lanes & lanesWhere([&](unsigned other) { return numbers[other] == numbers[lane]; });
  return groups;
}

} // namespace cureduce::emulator
