// Causality order, as the PTX ISA's memory model defines it, by vector clocks.
//
// Each block has a time that advances at every barrier, `__syncwarp`, fence and release, and each
// access bears the time at which it was made. Within a block, warps and lanes note the last time at
// which they have met each other. An access that is older than such a meeting comes first in every
// execution, and a kernel that has only barriers needs no more than those few numbers.
//
// All other order is held in clocks (sync/clock.h). For each block, a clock has one row of times
// for the warps, and one for the lanes of each warp. A release takes a clock of the thread's `Past`
// and leaves it in the synchronisation object, and an acquire joins it into the reader's
// `Knowledge` (signals.cpp). Barriers pass knowledge on. Nothing is hashed or rounded, so no race
// is lost here.
//
// The order is that of one execution. A race that it hides, because a lock or a ticket happened to
// fall the right way, shows only in another order of threads (race_runs.cpp).

#include "oracle/emulator/checks/ordering.h"

namespace cureduce::emulator {
namespace {

/// The rows 0 to 31 of a block are those of its warps' lanes.
constexpr unsigned rowOfWarps = warpSize;

std::uint64_t clockKey(std::uint64_t block, unsigned row) { return block * 2 * warpSize + row; }

/// The rows of streams lie beyond those of all blocks.
std::uint64_t clockKeyOf(StreamId stream) { return std::uint64_t{1} << 40 | stream / warpSize; }

bool precedesInBlock(const Machine& machine, std::uint32_t thread, Time time, unsigned lane) {
  const WarpClock& clock = machine.warp->clock;
  if (time < machine.block->clock.barrier || time < clock.warpsSeen[thread / warpSize])
    return true;
  return thread / warpSize == machine.warp->index &&
         (thread % warpSize == lane || time < clock.synchronised ||
          (!clock.lanes.empty() && time < clock.lanes[lane].lanesSeen[thread % warpSize]));
}

bool hasSeen(Machine& machine, const Clock& clock, Moment earlier) {
  if (!clock)
    return false;
  if (earlier.stream != 0)
    return earlier.time <
           machine.clocks.timeAt(clock, clockKeyOf(earlier.stream), earlier.stream % warpSize);
  const std::uint32_t block = earlier.thread / machine.blockThreads;
  const std::uint32_t thread = earlier.thread % machine.blockThreads;
  const unsigned warp = thread / warpSize;
  return earlier.time < machine.clocks.timeAt(clock, clockKey(block, rowOfWarps), warp) ||
         earlier.time < machine.clocks.timeAt(clock, clockKey(block, warp), thread % warpSize);
}

void gather(Machine& machine, const WarpClock& warp, LaneMask lanes, Knowledge& all) {
  const Knowledge* last = nullptr;
  for (const unsigned lane : EachLane{lanes & warp.informed})
    if (const Knowledge& next = warp.lanes[lane].knowledge; last == nullptr || next != *last)
      all.join(machine.clocks, *(last = &next));
}

} // namespace

bool knows(Machine& machine, Clock Knowledge::* part, Moment earlier, unsigned lane) {
  lane = machine.actor(lane);
  const WarpClock& warp = machine.warp->clock;
  return hasSeen(machine, machine.block->clock.knowledge.*part, earlier) ||
         (hasLane(warp.informed, lane) &&
          hasSeen(machine, warp.lanes[lane].knowledge.*part, earlier));
}

bool isAlwaysBefore(Machine& machine, Moment earlier, unsigned lane) {
  const std::uint32_t thread = earlier.thread - machine.block->number * machine.blockThreads;
  const bool isOfBlock = thread < machine.blockThreads && earlier.stream == 0;
  if ((isOfBlock && precedesInBlock(machine, thread, earlier.time, machine.actor(lane))) ||
      knows(machine, &Knowledge::certain, earlier, lane))
    return true;
  if (isOfBlock)
    return false;
  // The block may have arrived at the grid's barrier and not yet waited there.
  const std::uint32_t phase = machine.block->clock.phase;
  return earlier.phase < phase &&
         (earlier.phase + 1 < phase || knows(machine, &Knowledge::known, earlier, lane));
}

Precedence precedenceOf(Machine& machine, Moment earlier, unsigned lane) {
  if (knows(machine, &Knowledge::known, earlier, lane))
    return Precedence::ByModel;
  return knows(machine, &Knowledge::assumed, earlier, lane) ? Precedence::ByCustom
                                                            : Precedence::None;
}

Past::Past(Machine& machine) : machine_(machine), now_(++machine.block->clock.now) {
  BlockClock& block = machine.block->clock;
  block.hasReleased = true;
  WarpTimes seen{};
  std::fill_n(seen.begin(), machine.threadIds.size(), block.barrier);
  seen[machine.warp->index] = std::max(block.barrier, machine.warp->clock.synchronised);
  joinTimes(seen, machine.warp->clock.warpsSeen);
  if (seen != WarpTimes{})
    common_ = machine.clocks.row(clockKey(machine.block->number, rowOfWarps), seen);
  machine.clocks.join(common_, block.knowledge.known);
  machine.clocks.join(common_, block.knowledge.assumed);
  machine.clocks.join(common_, block.knowledge.certain);
}

Clock Past::of(unsigned lane) const {
  const LaneClock& own = machine_.warp->clock.lane(lane);
  WarpTimes seen = own.lanesSeen;
  seen[lane] = now_;
  Clock past = machine_.clocks.row(clockKey(machine_.block->number, machine_.warp->index), seen);
  Clock learnt = own.knowledge.known;
  machine_.clocks.join(learnt, own.knowledge.assumed);
  machine_.clocks.join(learnt, own.knowledge.certain);
  machine_.clocks.join(past, common_);
  machine_.clocks.join(past, learnt);
  return past;
}

Knowledge knowledgeOf(Machine& machine, LaneMask lanes) {
  Knowledge all = machine.block->clock.knowledge;
  WarpClock& warp = machine.warp->clock;
  gather(machine, warp, lanes, all);
  const Time now = ++machine.block->clock.now;
  const Time barrier = machine.block->clock.barrier;
  WarpTimes seen{};
  std::fill_n(seen.begin(), machine.threadIds.size(), barrier);
  seen[machine.warp->index] = lanes == allLanes ? now : std::max(barrier, warp.synchronised);
  joinTimes(seen, warp.warpsSeen);
  machine.clocks.join(all.certain,
                      machine.clocks.row(clockKey(machine.block->number, rowOfWarps), seen));
  if (lanes == allLanes)
    return all;
  seen = {};
  for (const unsigned lane : EachLane{lanes}) {
    joinTimes(seen, warp.lane(lane).lanesSeen);
    seen[lane] = now;
  }
  machine.clocks.join(
      all.certain, machine.clocks.row(clockKey(machine.block->number, machine.warp->index), seen));
  return all;
}

Knowledge fencedKnowledgeOf(Machine& machine, LaneMask lanes) {
  Knowledge all = machine.block->clock.knowledge;
  gather(machine, machine.warp->clock, lanes, all);
  Knowledge fenced{.certain = all.fenced.block};
  for (const unsigned lane : EachLane{lanes & machine.warp->clock.fenced})
    machine.clocks.join(fenced.certain, machine.warp->clock.lane(lane).patterns.released.block);
  return fenced;
}

Knowledge endOfTurns(Machine& machine, StreamId stream, Time turns) {
  WarpTimes times{};
  times[stream % warpSize] = turns;
  return {.certain = machine.clocks.row(clockKeyOf(stream), times)};
}

void learn(Machine& machine, LaneMask lanes, const Knowledge& news) {
  // Lanes mostly know the same, and then share the result too.
  std::optional<std::pair<Knowledge, Knowledge>> last;
  for (const unsigned lane : EachLane{lanes}) {
    Knowledge& own = machine.warp->clock.knowledgeOf(lane);
    if (!last || last->first != own)
      last.emplace(own, own).second.join(machine.clocks, news);
    own = last->second;
  }
}

void noteWarpSync(Machine& machine, LaneMask lanes) {
  WarpClock& clock = machine.warp->clock;
  const Time now = ++machine.block->clock.now;
  if ((lanes & clock.informed) != 0) {
    Knowledge all;
    gather(machine, clock, lanes, all);
    for (const unsigned lane : EachLane{lanes})
      clock.knowledgeOf(lane) = all;
  }
  if (lanes == allLanes) {
    clock.synchronised = now;
    clock.hasNews = false;
    return;
  }
  WarpTimes seen{};
  for (const unsigned lane : EachLane{lanes}) {
    joinTimes(seen, clock.lane(lane).lanesSeen);
    seen[lane] = now;
  }
  for (const unsigned lane : EachLane{lanes})
    clock.lanes[lane].lanesSeen = seen;
}

void noteExchange(Machine& machine, LaneMask lanes) {
  WarpClock& clock = machine.warp->clock;
  if (!clock.hasNews || (lanes & clock.informed) == 0)
    return;
  Knowledge all;
  gather(machine, clock, lanes, all);
  machine.clocks.join(all.assumed, all.known);
  for (const unsigned lane : EachLane{lanes}) {
    Knowledge& own = clock.knowledgeOf(lane);
    std::tie(own.assumed, own.fenced, own.heard) = std::tie(all.assumed, all.fenced, all.heard);
  }
  clock.hasNews = lanes != machine.warp->live;
}

void noteBlockSync(Machine& machine) {
  BlockClock& block = machine.block->clock;
  block.barrier = ++block.now;
  for (Warp& warp : machine.block->warps) {
    gather(machine, warp.clock, allLanes, block.knowledge);
    for (const unsigned lane : EachLane{std::exchange(warp.clock.informed, 0)})
      warp.clock.lanes[lane].knowledge = {};
  }
}

void noteArrival(Machine& machine, Barrier& barrier) {
  joinTimes(barrier.seen, machine.warp->clock.warpsSeen);
  barrier.seen[machine.warp->index] = ++machine.block->clock.now;
  // Lanes that have exited count as arrived.
  gather(machine, machine.warp->clock, machine.lanes.mask | ~machine.warp->live, barrier.knowledge);
}

void noteDeparture(const Barrier& barrier, WarpClock& waiter, LaneMask lanes) {
  joinTimes(waiter.warpsSeen, barrier.seen);
  if (barrier.knowledge != Knowledge{})
    for (const unsigned lane : EachLane{lanes})
      waiter.knowledgeOf(lane) = barrier.knowledge;
}

} // namespace cureduce::emulator
