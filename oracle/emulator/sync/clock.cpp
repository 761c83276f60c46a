#include "oracle/emulator/sync/clock.h"

#include "oracle/emulator/machine/stop.h"

namespace cureduce::emulator {
namespace {

/// Merging and freeing recurse so deep.
constexpr std::uint32_t maxPendingJoins = 1200;
/// Narrower branches are merged again faster than they are looked up.
constexpr std::uint64_t leastRecalledSpan = 255;
constexpr std::size_t mergesPerGeneration = 1 << 14;

struct ClockRow final : ClockNode {
  WarpTimes times{};
};

const WarpTimes& timesOf(const ClockNode& row) { return static_cast<const ClockRow&>(row).times; }

bool isInHighHalf(const ClockNode& branch, std::uint64_t key) {
  return (key & branch.span) > branch.span / 2;
}

} // namespace

Clock Clocks::row(std::uint64_t key, const WarpTimes& times) {
  const auto made = llvm::makeIntrusiveRefCnt<ClockRow>();
  made->number = ++nodes_;
  made->key = key;
  made->times = times;
  return made;
}

Clock Clocks::node(std::uint64_t key, std::uint64_t span, Clock low, Clock high) {
  Clock made = llvm::makeIntrusiveRefCnt<ClockNode>();
  made->number = ++nodes_;
  made->key = key;
  made->span = span;
  made->low = std::move(low);
  made->high = std::move(high);
  return made;
}

Clock Clocks::joined(const Clock& first, const Clock& second) {
  // A thread that polls a flag joins the same clock again and again.
  if (first->joins != 0 && first->high == second)
    return first;
  const Clock made = node(0, 0, first, second);
  made->joins = std::max(first->joins, second->joins) + 1;
  return made->joins < maxPendingJoins ? made : settled(made);
}

const Clock& Clocks::settled(const Clock& clock) {
  if (clock->joins == 0)
    return clock; // NOLINT(bugprone-return-const-ref-from-parameter): no caller passes a temporary.
  if (clock->high) {
    clock->low = merged(settled(clock->low), settled(clock->high));
    clock->high = nullptr;
    clock->joins = 1;
  }
  return clock->low;
}

void Clocks::merge(Clock& clock, const Clock& other) {
  if (other)
    clock = clock ? merged(settled(clock), settled(other)) : settled(other);
}

Time Clocks::timeAt(const Clock& clock, std::uint64_t key, unsigned column) {
  if (!clock)
    return 0;
  const ClockNode* at = settled(clock).get();
  while (at->span != 0)
    at = (isInHighHalf(*at, key) ? at->high : at->low).get();
  return at->key == key ? timesOf(*at)[column] : 0;
}

/// Gives one of the two where that holds the other, and the older where both are alike. So clocks
/// with the same content come to share their nodes.
Clock Clocks::merged(const Clock& first, const Clock& second) {
  if (first == second)
    return first;
  if (std::pair(first->span, second->number) < std::pair(second->span, first->number))
    return merged(second, first);
  if (budget_-- == 0)
    throw Stop{End::Unsupported, "a launch that synchronises too much for the race check"};
  if (const std::uint64_t apart = first->key ^ second->key; apart > first->span) {
    const auto [low, high] = std::minmax(
        first, second, [](const Clock& one, const Clock& other) { return one->key < other->key; });
    return node(first->key, 2 * std::bit_floor(apart) - 1, low, high);
  }
  if (first->span == 0)
    return mergedRows(first, second);
  return first->span == second->span && first->span >= leastRecalledSpan
             ? mergedOrRecalled(first, second)
             : mergedHalves(first, second);
}

Clock Clocks::mergedRows(const Clock& first, const Clock& second) {
  WarpTimes times = timesOf(*first);
  joinTimes(times, timesOf(*second));
  if (times == timesOf(*first))
    return first;
  return times == timesOf(*second) ? second : row(first->key, times);
}

/// All keys of `second` lie within the span of `first`.
Clock Clocks::mergedHalves(const Clock& first, const Clock& second) {
  const bool splits = first->span == second->span;
  const bool isHigh = isInHighHalf(*first, second->key);
  Clock low = splits || !isHigh ? merged(first->low, splits ? second->low : second) : first->low;
  Clock high = splits || isHigh ? merged(first->high, splits ? second->high : second) : first->high;
  for (const Clock* side : {&first, &second})
    if (low == (*side)->low && high == (*side)->high)
      return *side;
  return node(first->key, first->span, std::move(low), std::move(high));
}

Clock Clocks::mergedOrRecalled(const Clock& first, const Clock& second) {
  const std::pair numbers(first->number, second->number);
  if (Clock known = recent_.lookup(numbers))
    return known;
  Clock result = older_.lookup(numbers);
  if (!result)
    result = mergedHalves(first, second);
  if (recent_.size() == mergesPerGeneration) {
    recent_.swap(older_);
    recent_.clear();
  }
  return recent_[numbers] = result;
}

} // namespace cureduce::emulator
