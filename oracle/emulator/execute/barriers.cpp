#include "oracle/emulator/execute/barriers.h"

#include "oracle/emulator/async/waiting.h"
#include "oracle/emulator/checks/ordering.h"
#include "oracle/emulator/execute/handlers.h"
#include "oracle/emulator/machine/paths.h"

namespace cureduce::emulator {
namespace {

/// A barrier with a count takes whole warps, each for 32 threads. None waits for exited threads.
bool isComplete(const Block& block, const Barrier& barrier) {
  if (!barrier.expected)
    return barrier.arrivals > 0 && barrier.arrivals >= block.liveThreads;
  unsigned threads = 0;
  bool anyMissing = false;
  for (const Warp& warp : block.warps) {
    const bool missing = (warp.live & ~barrier.arrived[warp.index]) != 0;
    anyMissing |= missing;
    threads += !missing && barrier.arrived[warp.index] != 0 ? warpSize : 0;
  }
  return !anyMissing || threads >= *barrier.expected;
}

void giveVote(const Barrier& barrier, const Path& path) {
  const Variant variant = path.next->form->variant;
  Register result{.tags = path.frame->control | barrier.voteMarks};
  result.values.fill(variant == Variant::Count ? barrier.votesFor
                     : variant == Variant::And ? barrier.votesFor == barrier.arrivals
                                               : barrier.votesFor > 0);
  path.frame->registers[path.next->slots[0]].take(result, Selection(path.lanes));
}

void open(Machine& machine, unsigned number) {
  Barrier& barrier = machine.block->barriers[number];
  for (Warp& warp : machine.block->warps) {
    LaneMask waiting = 0;
    for (const Path& path : warp.paths) {
      if (path.state != Path::State::AtBarrier || path.barrier != number)
        continue;
      waiting |= path.lanes;
      if (path.next->resultCount > 0)
        giveVote(barrier, path);
    }
    wake(warp, Path::State::AtBarrier, waiting);
    if (waiting != 0 && barrier.expected && machine.options.check)
      noteDeparture(barrier, warp.clock, waiting);
  }
  if (!barrier.expected && machine.options.check)
    noteBlockSync(machine);
  barrier = {};
}

/// `__syncthreads` must be one and the same for all threads. A barrier with another number, or with
/// a count, serves warps with different jobs, and must be the same only within a warp.
void checkConvergence(Machine& machine, Barrier& barrier, unsigned number) {
  const Barrier::Opener here{machine.current, machine.frame->chain,
                             machine.firstThread() + firstLane(machine.lanes.mask),
                             machine.location()};
  const Barrier::Opener& other = barrier.opener;
  const bool perWarp = number != 0 || barrier.expected;
  if (other.instruction == nullptr || (perWarp && barrier.arrived[machine.warp->index] == 0)) {
    barrier.opener = here;
  } else if ((other.instruction != here.instruction || other.chain != here.chain) &&
             machine.wants(FindingKind::BarrierDivergence)) {
    machine.report(
        {FindingKind::BarrierDivergence,
         here.location,
         fmt::format("{} reaches this barrier while {} waits at another",
                     machine.describeThread(here.thread), machine.describeThread(other.thread)),
         {{other.location, "the other barrier"}}});
  }
}

void expectThreads(Machine& machine, Barrier& barrier, std::uint32_t count) {
  const unsigned lane = firstLane(machine.lanes.mask);
  if (count % warpSize != 0)
    machine.complain(FindingKind::BarrierDivergence, lane,
                     "names {} threads for this barrier, which is no multiple of 32", count);
  else if (barrier.expected.value_or(count) != count)
    machine.complain(FindingKind::BarrierDivergence, lane,
                     "names {} threads for this barrier, where another thread has named {}", count,
                     *barrier.expected);
  barrier.expected = count;
  noteArrival(machine, barrier);
}

void countVotes(Machine& machine, Barrier& barrier, const Register& vote) {
  barrier.votesFor += std::popcount(lanesThatHold(vote.values) & machine.lanes.mask);
  if (machine.options.check)
    barrier.voteMarks |= __builtin_reduce_or(machine.marksOfDeciding(vote, "votes with a value"));
}

const Instruction* arrive(Machine& machine, const Instruction& instruction) {
  const LaneMask lanes = machine.lanes.mask;
  const auto operand = [&](unsigned index) {
    return machine.at(instruction.operand(index)).values[firstLane(lanes)];
  };
  const std::uint64_t number = operand(0);
  if (number >= barriersPerBlock) {
    machine.complain(FindingKind::BarrierDivergence, firstLane(lanes), "names barrier {} of {}",
                     number, barriersPerBlock);
    machine.stop(End::Fault, fault::illegalInstruction);
  }
  std::vector<Barrier>& barriers = machine.block->barriers;
  barriers.resize(std::max<std::size_t>(barriers.size(), number + 1));
  Barrier& barrier = barriers[number];
  // A count of 0 stands for all threads.
  if (instruction.operands().size() > 1U + instruction.resultCount && operand(1) != 0)
    expectThreads(machine, barrier, operand(1));
  if (instruction.resultCount > 0)
    countVotes(machine, barrier, machine.at(instruction.slots.back()));
  if (instruction.form->aligned)
    checkConvergence(machine, barrier, number);
  barrier.arrived[machine.warp->index] |= lanes;
  barrier.arrivals += std::popcount(lanes);
  if (instruction.form->variant == Variant::Arrive)
    park(*machine.warp, {machine.frame, &instruction + 1, lanes});
  else
    park(*machine.warp,
         {machine.frame, &instruction, lanes, Path::State::AtBarrier, std::uint8_t(number)});
  settleBarriers(machine);
  return resume(machine);
}

} // namespace

void settleBarriers(Machine& machine) {
  for (const auto [number, barrier] : llvm::enumerate(machine.block->barriers))
    if (isComplete(*machine.block, barrier))
      open(machine, number);
}

void reportDeadlock(Machine& machine) {
  // Lanes that wait for each other are the likelier cause, as they keep the block waiting too.
  for (const Path::State state :
       {Path::State::AtCollective, Path::State::Waiting, Path::State::AtBarrier})
    forEachPath(machine, state, [&](const Path& path) {
      if (state == Path::State::Waiting)
        reportEndlessWaits(machine);
      else if (state == Path::State::AtBarrier)
        machine.complain(FindingKind::BarrierDivergence, firstLane(path.lanes),
                         "waits for good at this barrier: other threads never reach it");
      else
        machine.complain(
            FindingKind::WarpMask, firstLane(path.lanes),
            "waits for good: lanes of the mask {:#010x} never come here with that mask",
            LaneMask(machine.at(path.next->slots.back()).values[firstLane(path.lanes)]));
      machine.stop(End::Hang, {});
    });
  machine.stop(End::Hang, {});
}

void addBarriers(Handlers& handlers) { handlers[Opcode::Barrier] = arrive; }

} // namespace cureduce::emulator
