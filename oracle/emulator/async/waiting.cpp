#include "oracle/emulator/async/waiting.h"

#include "oracle/emulator/async/phases.h"
#include "oracle/emulator/machine/paths.h"

namespace cureduce::emulator {
namespace {

/// A thread may compute between its tries for this long.
constexpr unsigned mostTimeouts = 32;

struct Wait {
  /// From the likeliest cause of a deadlock to its likeliest effect.
  enum class Rank { WrongCount, Phase, Block, Others };

  Rank rank = Rank::Phase;
  std::string who;
  Location location;
  std::vector<Location> callers;
  std::string what;
  /// Where bytes were promised to a barrier that has all its arrivals.
  Location countedAt;
};

Wait waitOf(Machine& machine, const Path& path) {
  const unsigned lane = firstLane(path.lanes);
  Wait wait{
      .who = machine.describe(lane), .location = machine.location(), .callers = machine.callers()};
  if (path.state == Path::State::AtBarrier || path.next->opcode != Opcode::AwaitPhase) {
    wait.rank = path.state == Path::State::AtBarrier ? Wait::Rank::Block : Wait::Rank::Others;
    wait.what = wait.rank == Wait::Rank::Block              ? "the other threads at a barrier"
                : path.next->opcode == Opcode::AwaitCluster ? "the other threads of its cluster"
                                                            : "the other warps of its warpgroup";
    return wait;
  }
  const PhaseBarrier& barrier = *barrierOf(machine, *path.next, lane).barrier;
  wait.what = fmt::format("phase {} of an mbarrier, which has {} of its {} arrivals", barrier.phase,
                          barrier.expected - barrier.pending, barrier.expected);
  if (barrier.expectedBytes != barrier.arrivedBytes) {
    wait.what += fmt::format(", and has got {} bytes where it expects {}", barrier.arrivedBytes,
                             barrier.expectedBytes);
    wait.rank = barrier.pending == 0 ? Wait::Rank::WrongCount : Wait::Rank::Phase;
    wait.countedAt = barrier.expectedAt;
  }
  return wait;
}

} // namespace

const Instruction* waitWith(Machine& machine, const Instruction& instruction, LaneMask waiting) {
  if (waiting != 0)
    park(*machine.warp, {machine.frame, &instruction, waiting, Path::State::Waiting});
  if (const LaneMask others = machine.lanes.mask & ~waiting; others != 0)
    park(*machine.warp, {machine.frame, &instruction + 1, others});
  return resume(machine);
}

void wakeWaiters(Machine& machine) {
  machine.cluster->timeouts = 0;
  ++machine.memory.digest;
  for (Block& block : machine.cluster->blocks)
    for (Warp& warp : block.warps)
      if (std::ranges::count(warp.paths, Path::State::Waiting, &Path::state) != 0)
        wake(warp, Path::State::Waiting, allLanes);
}

bool timeOutWaits(Machine& machine) {
  bool any = false;
  if (++machine.cluster->timeouts > mostTimeouts)
    return false;
  for (Block& block : machine.cluster->blocks)
    for (Warp& warp : block.warps) {
      for (const Path& path : warp.paths)
        if (path.state == Path::State::Waiting && path.next->opcode == Opcode::AwaitPhase)
          warp.async.timedOut |= path.lanes;
      wake(warp, Path::State::Waiting, warp.async.timedOut);
      any |= warp.async.timedOut != 0;
    }
  return any;
}

void reportEndlessWaits(Machine& machine) {
  std::vector<Wait> waits;
  for (const Path::State state : {Path::State::Waiting, Path::State::AtBarrier})
    forEachPath(machine, state, [&](const Path& path) {
      if (Wait wait = waitOf(machine, path); llvm::none_of(waits, [&](const Wait& known) {
            return known.location == wait.location && known.callers == wait.callers &&
                   known.what == wait.what;
          }))
        waits.push_back(std::move(wait));
    });
  std::iter_swap(waits.begin(), std::ranges::min_element(waits, {}, &Wait::rank));
  Finding finding{FindingKind::BarrierDivergence, waits[0].location,
                  fmt::format("{} waits for good for {}", waits[0].who, waits[0].what)};
  finding.callers = waits[0].callers;
  finding.hint = "check the barrier's count of arrivals and of bytes, and the phase of each wait";
  if (waits[0].rank == Wait::Rank::WrongCount)
    finding.related.push_back({waits[0].countedAt, "the bytes are counted here"});
  for (const Wait& other : llvm::drop_begin(waits))
    finding.related.push_back({other.callers.empty() ? other.location : other.callers.back(),
                               fmt::format("{} waits for {}", other.who, other.what)});
  machine.report(std::move(finding));
}

} // namespace cureduce::emulator
