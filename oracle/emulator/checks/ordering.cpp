#include "oracle/emulator/checks/ordering.h"

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {
namespace {

void join(WarpTimes& times, const WarpTimes& other) {
  for (unsigned index = 0; index < warpSize; ++index)
    times[index] = std::max(times[index], other[index]);
}

bool precedesInBlock(const Machine& machine, std::uint32_t thread, Time time, unsigned lane) {
  const WarpClock& clock = machine.warp->clock;
  if (time < machine.block->clock.barrier || time < clock.warpsSeen[thread / warpSize])
    return true;
  return thread / warpSize == machine.warp->index &&
         (thread % warpSize == lane || time < clock.synchronised ||
          (!clock.lanes.empty() && time < clock.lanes[lane].lanesSeen[thread % warpSize]));
}

} // namespace

Precedence Ordering::precedence(const Machine& machine, Moment earlier, unsigned lane) const {
  const std::uint32_t inThisBlock = earlier.thread - machine.block->number * machine.blockThreads;
  const bool sameBlock = inThisBlock < machine.blockThreads;
  if (sameBlock ? precedesInBlock(machine, inThisBlock, earlier.time, lane)
                : earlier.phase < machine.block->clock.phase)
    return Precedence::Always;
  if (releases_.empty() || machine.warp->clock.lanes.empty())
    return Precedence::None;
  const Acquired acquired = machine.warp->clock.lanes[lane].acquired;
  const std::uint32_t inItsBlock = earlier.thread % machine.blockThreads;
  const auto published = [&](Group group, std::uint32_t place) {
    return isPublished(group, earlier.thread - place, earlier.time, !sameBlock, acquired);
  };
  return published(Group::Thread, 0) || published(Group::Block, inItsBlock) ||
                 published(Group::Warp, inItsBlock % warpSize)
             ? Precedence::ThisTime
             : Precedence::None;
}

bool Ordering::isPublished(Group group, std::uint32_t first, Time time, bool wide,
                           Acquired acquired) const {
  const auto found = releases_.find({first, group});
  if (found == releases_.end())
    return false;
  const auto* release = llvm::partition_point(found->second, [&](const Release& early) {
    return (wide ? early.wideTime : early.time) <= time;
  });
  for (; release != found->second.end() && release->through.sequence <= acquired.sequence;
       ++release)
    if ((release->through.gates & acquired.gates) != 0)
      return true;
  return false;
}

void Ordering::syncWarp(Machine& machine, LaneMask lanes) {
  WarpClock& clock = machine.warp->clock;
  const Time now = ++machine.block->clock.now;
  if (lanes == allLanes) {
    clock.synchronised = now;
    if (clock.lanes.empty())
      return;
  }
  WarpTimes seen{};
  Acquired acquired;
  for (const unsigned lane : EachLane{lanes}) {
    join(seen, clock.lane(lane).lanesSeen);
    seen[lane] = now;
    acquired.join(clock.lanes[lane].acquired);
  }
  for (const unsigned lane : EachLane{lanes}) {
    clock.lanes[lane].lanesSeen = seen;
    clock.lanes[lane].acquired = acquired;
  }
}

void Ordering::syncBlock(Machine& machine) const {
  machine.block->clock.barrier = ++machine.block->clock.now;
  shareAcquired(machine);
}

void Ordering::arrive(Machine& machine, WarpTimes& seen) {
  join(seen, machine.warp->clock.warpsSeen);
  seen[machine.warp->index] = ++machine.block->clock.now;
}

void Ordering::depart(Machine& machine, WarpClock& waiter, const WarpTimes& seen) const {
  join(waiter.warpsSeen, seen);
  shareAcquired(machine);
}

void Ordering::shareAcquired(Machine& machine) const {
  if (releases_.empty())
    return;
  Acquired acquired;
  for (const Warp& warp : machine.block->warps)
    for (const LaneClock& lane : warp.clock.lanes)
      acquired.join(lane.acquired);
  if (acquired.gates == 0)
    return;
  for (Warp& warp : machine.block->warps)
    for (const unsigned lane : EachLane{warp.live})
      warp.clock.lane(lane).acquired = acquired;
}

void Ordering::fence(Machine& machine, LaneMask lanes, bool blockScope) {
  const Time now = ++machine.block->clock.now;
  for (const unsigned lane : EachLane{lanes}) {
    LaneClock& clock = machine.warp->clock.lane(lane);
    clock.fence = now;
    clock.wideFence = blockScope ? clock.wideFence : now;
  }
}

void Ordering::release(Machine& machine, unsigned lane, std::uint64_t address) {
  const WarpClock& warp = machine.warp->clock;
  if (!warp.hasFenced(lane))
    return;
  const LaneClock& clock = warp.lanes[lane];
  const Acquired through{++sequence_, std::uint64_t{1} << (scramble(address) >> 58)};
  gates_[address] |= through.gates | clock.acquired.gates;
  // The thread also passes on what it has seen of its warp and of its block.
  const auto passOn = [&](Group group, std::uint32_t first, Time seen) {
    publish(group, first, {seen, clock.wideFence != 0 ? seen : 0, through});
  };
  const std::uint32_t first = machine.firstThread();
  publish(Group::Thread, first + lane, {clock.fence, clock.wideFence, through});
  passOn(Group::Warp, first, std::max(warp.synchronised, std::ranges::max(clock.lanesSeen)));
  passOn(Group::Block, first - machine.warp->index * warpSize,
         std::max(machine.block->clock.barrier, std::ranges::max(warp.warpsSeen)));
}

void Ordering::publish(Group group, std::uint32_t first, Release release) {
  if (release.time == 0)
    return;
  llvm::SmallVector<Release, 1>& releases = releases_[{first, group}];
  if (releases.empty()) {
    releases.push_back(release);
    return;
  }
  Release& last = releases.back();
  if (release.time <= last.time && release.wideTime <= last.wideTime)
    last.through.gates |= release.through.gates;
  else
    releases.push_back({std::max(release.time, last.time),
                        std::max(release.wideTime, last.wideTime), release.through});
}

void Ordering::acquire(Machine& machine, unsigned lane, std::uint64_t address) const {
  if (const std::uint64_t gates = gates_.lookup(address); gates != 0)
    machine.warp->clock.lane(lane).acquired.join({sequence_, gates});
}

} // namespace cureduce::emulator
