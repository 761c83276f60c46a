// Each block has a clock that ticks at every barrier, `__syncwarp` and fence, and each access bears
// the time at which it was made. Warps and lanes note the last time at which they have met each
// other, and an access that is older than such a meeting comes first in every execution. Atomics
// order accesses too, but only in this execution: an atomic write after a fence publishes what its
// thread had done or seen by then, and a thread that reads that address atomically acquires it.
// Barriers and exchanges between lanes pass on what has been acquired.
//
// To stay small, a thread keeps only the number of the newest release at its last atomic read, and
// 64 bits that stand for the hashes of the addresses that it has read. So it can be credited with
// a release that it never saw: one through an address with the same hash, or a later one through an
// address that it read earlier. No fence is demanded of the reader either. Each of these can hide a
// race, and none can invent one.

#include "oracle/emulator/checks/ordering.h"

namespace cureduce::emulator {
namespace {

using Group = Releases::Group;
using Release = Releases::Release;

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

bool isPublished(const Releases& all, Group group, std::uint32_t first, Time time, bool wide,
                 Acquired acquired) {
  const auto found = all.byGroup.find({first, group});
  if (found == all.byGroup.end())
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

void publish(Releases& all, Group group, std::uint32_t first, Release release) {
  if (release.time == 0)
    return;
  llvm::SmallVector<Release, 1>& releases = all.byGroup[{first, group}];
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

void shareInBlock(Machine& machine) {
  if (machine.releases.byGroup.empty())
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

} // namespace

Precedence precedenceOf(const Machine& machine, Moment earlier, unsigned lane) {
  const std::uint32_t inThisBlock = earlier.thread - machine.block->number * machine.blockThreads;
  const bool sameBlock = inThisBlock < machine.blockThreads;
  if (sameBlock ? precedesInBlock(machine, inThisBlock, earlier.time, lane)
                : earlier.phase < machine.block->clock.phase)
    return Precedence::Always;
  if (machine.releases.byGroup.empty() || machine.warp->clock.lanes.empty())
    return Precedence::None;
  const Acquired acquired = machine.warp->clock.lanes[lane].acquired;
  const std::uint32_t inItsBlock = earlier.thread % machine.blockThreads;
  const auto published = [&](Group group, std::uint32_t place) {
    return isPublished(machine.releases, group, earlier.thread - place, earlier.time, !sameBlock,
                       acquired);
  };
  return published(Group::Thread, 0) || published(Group::Block, inItsBlock) ||
                 published(Group::Warp, inItsBlock % warpSize)
             ? Precedence::ThisTime
             : Precedence::None;
}

void noteWarpSync(Machine& machine, LaneMask lanes) {
  WarpClock& clock = machine.warp->clock;
  const Time now = ++machine.block->clock.now;
  if (lanes == allLanes) {
    clock.synchronised = now;
    return;
  }
  WarpTimes seen{};
  for (const unsigned lane : EachLane{lanes}) {
    join(seen, clock.lane(lane).lanesSeen);
    seen[lane] = now;
  }
  for (const unsigned lane : EachLane{lanes})
    clock.lanes[lane].lanesSeen = seen;
}

void noteExchange(Machine& machine, LaneMask lanes) {
  std::vector<LaneClock>& clocks = machine.warp->clock.lanes;
  if (clocks.empty())
    return;
  Acquired acquired;
  for (const unsigned lane : EachLane{lanes})
    acquired.join(clocks[lane].acquired);
  for (const unsigned lane : EachLane{lanes})
    clocks[lane].acquired = acquired;
}

void noteBlockSync(Machine& machine) {
  machine.block->clock.barrier = ++machine.block->clock.now;
  shareInBlock(machine);
}

void noteArrival(Machine& machine, WarpTimes& seen) {
  join(seen, machine.warp->clock.warpsSeen);
  seen[machine.warp->index] = ++machine.block->clock.now;
}

void noteDeparture(Machine& machine, WarpClock& waiter, const WarpTimes& seen) {
  join(waiter.warpsSeen, seen);
  shareInBlock(machine);
}

void noteFence(Machine& machine, LaneMask lanes, bool blockScope) {
  const Time now = ++machine.block->clock.now;
  for (const unsigned lane : EachLane{lanes}) {
    LaneClock& clock = machine.warp->clock.lane(lane);
    clock.fence = now;
    clock.wideFence = blockScope ? clock.wideFence : now;
  }
}

void noteAtomicWrite(Machine& machine, unsigned lane, std::uint64_t address) {
  const WarpClock& warp = machine.warp->clock;
  if (!warp.hasFenced(lane))
    return;
  const LaneClock& clock = warp.lanes[lane];
  const Acquired through{++machine.releases.sequence,
                         std::uint64_t{1} << (scramble(address) >> 58)};
  machine.releases.gates[address] |= through.gates | clock.acquired.gates;
  // The thread also passes on what it has seen of its warp and of its block.
  const auto passOn = [&](Group group, std::uint32_t first, Time seen) {
    publish(machine.releases, group, first, {seen, clock.wideFence != 0 ? seen : 0, through});
  };
  const std::uint32_t first = machine.firstThread();
  publish(machine.releases, Group::Thread, first + lane, {clock.fence, clock.wideFence, through});
  passOn(Group::Warp, first, std::max(warp.synchronised, std::ranges::max(clock.lanesSeen)));
  passOn(Group::Block, first - machine.warp->index * warpSize,
         std::max(machine.block->clock.barrier, std::ranges::max(warp.warpsSeen)));
}

void noteAtomicRead(Machine& machine, unsigned lane, std::uint64_t address) {
  if (const std::uint64_t gates = machine.releases.gates.lookup(address); gates != 0)
    machine.warp->clock.lane(lane).acquired.join({machine.releases.sequence, gates});
}

} // namespace cureduce::emulator
