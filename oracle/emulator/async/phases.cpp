// A phase that has ended orders its arrivals and its operations before its waiters in every
// execution, so it marks no value. Scopes are ignored, as NVIDIA's own kernels leave them at their
// default between blocks.

#include "oracle/emulator/async/phases.h"

#include "oracle/emulator/async/waiting.h"
#include "oracle/emulator/checks/neighbours.h"
#include "oracle/emulator/checks/ordering.h"
#include "oracle/emulator/code/addresses.h"
#include "oracle/emulator/execute/handlers.h"
#include "oracle/emulator/execute/transfer.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cureduce::emulator {
namespace {

constexpr unsigned barrierBytes = 8;

Reach reachOfBarrier(Machine& machine, const Instruction& instruction) {
  return {machine,
          {Access::Kind::Read, instruction.form->space, barrierBytes,
           machine.at(instruction.operand(0)), instruction.offset, machine.lanes.mask}};
}

/// Calls `visit(lanes, found)` for the running lanes that name one barrier, and for each such set.
void forEachBarrier(Machine& machine, const Instruction& instruction, auto visit) {
  const Reach reach = reachOfBarrier(machine, instruction);
  for (LaneMask left = machine.lanes.mask; left != 0;) {
    const std::uint64_t address = reach.addresses[firstLane(left)];
    const LaneMask alike =
        left & lanesWhere([&](unsigned lane) { return reach.addresses[lane] == address; });
    visit(alike, barrierAt(machine, address, firstLane(left)));
    left &= ~alike;
  }
}

Moment momentOfLane(Machine& machine, unsigned lane) {
  return {std::uint32_t(machine.firstThread() + lane), machine.block->clock.now,
          machine.block->clock.phase};
}

/// A wait knows only the parity of its phase, so it never ends if the next phase ends before it.
void checkOvertaking(Machine& machine, PhaseBarrier& barrier) {
  if (!barrier.followsWaiter && !barrier.waiters.empty())
    machine.report(
        {.kind = FindingKind::Race,
         .location = machine.location(),
         .message =
             fmt::format("phase {} of an mbarrier ends here, with nothing to order that after "
                         "the wait of {} for the phase before it",
                         barrier.phase, machine.describeThread(barrier.waiters[0].thread)),
         .related = {{barrier.awaitedAt, "that wait may miss its phase"}},
         .cause = "a phase of an mbarrier that overtakes a wait",
         .hint = "check which barrier each arrival and each wait names, and the phase of each wait",
         .missing = {MissingOrder::Kind::Completion}});
  barrier.waiters.clear();
  barrier.followsWaiter = false;
}

void noteArrival(Machine& machine, PhaseBarrier& barrier, unsigned lane) {
  barrier.followsWaiter =
      barrier.followsWaiter || llvm::any_of(barrier.waiters, [&](const Moment& waiter) {
        return isAlwaysBefore(machine, waiter, lane) ||
               precedenceOf(machine, waiter, lane) != Precedence::None;
      });
}

void settlePhase(Machine& machine, PhaseBarrier& barrier) {
  machine.cluster->timeouts = 0;
  if (barrier.pending != 0 || barrier.expectedBytes != barrier.arrivedBytes)
    return;
  checkOvertaking(machine, barrier);
  barrier.pending = barrier.expected;
  barrier.expectedBytes = barrier.arrivedBytes = 0;
  ++barrier.phase;
  if (machine.options.check) {
    barrier.completed.join(machine.clocks, std::exchange(barrier.arriving, {}));
    machine.clocks.merge(barrier.completed.certain,
                         endOfTurns(machine, barrier.stream, barrier.phase).certain);
  }
  wakeWaiters(machine);
}

void countArrivals(Machine& machine, PhaseBarrier& barrier, unsigned lane, std::int64_t count) {
  if (count > barrier.pending) {
    machine.report(
        {.kind = FindingKind::BarrierDivergence,
         .location = machine.location(),
         .message = fmt::format("{} arrives at phase {} of an mbarrier, which expects only "
                                "{} arrivals, and has got {} of {} bytes",
                                machine.describe(lane), barrier.phase, barrier.expected,
                                barrier.arrivedBytes, barrier.expectedBytes),
         .related = {{barrier.madeAt, "the arrivals are counted here"},
                     {barrier.expectedAt, "the bytes are counted here"}}});
    machine.stop(End::Hang, {});
  }
  noteArrival(machine, barrier, lane);
  barrier.pending -= count;
}

const Instruction* initialise(Machine& machine, const Instruction& instruction) {
  // Triton lets a bulk copy overwrite a barrier after `inval`, with no proxy fence.
  if (instruction.operands().size() != 1)
    transferFor(machine, instruction, Access::Kind::Write, barrierBytes)
        .write(0, barrierBytes, {.tags = everyLane(Undefined)});
  const Reach reach = reachOfBarrier(machine, instruction);
  for (const unsigned lane : EachLane{machine.lanes.mask}) {
    machine.block->phaseBarriers.erase(reach.addresses[lane]);
    if (instruction.operands().size() == 1)
      continue;
    const std::int64_t count = std::uint32_t(machine.at(instruction.operand(1)).values[lane]);
    machine.block->phaseBarriers[reach.addresses[lane]] = {.stream = ++machine.streams,
                                                           .expected = count,
                                                           .pending = count,
                                                           .made = momentOfLane(machine, lane),
                                                           .madeAt = machine.location(),
                                                           .expectedAt = machine.location()};
  }
  return &instruction + 1;
}

/// Also for `expect_tx` and `complete_tx`, which have no result and do not arrive.
const Instruction* arriveAtBarrier(Machine& machine, const Instruction& instruction) {
  const Form& form = *instruction.form;
  const bool expects = form.has("expect_tx");
  const bool drops = form.has("arrive_drop");
  const Register& amounts = machine.at(instruction.slots.back());
  // What a GPU has in such a state is its own affair.
  Register states{.tags = everyLane(Address)};
  forEachBarrier(machine, instruction, [&](LaneMask lanes, FoundBarrier found) {
    PhaseBarrier& barrier = *found.barrier;
    noteRemoteUse(machine, *found.owner, firstLane(lanes));
    std::optional<Knowledge> brought;
    if (machine.options.check && form.hasResult)
      brought = (form.has("relaxed") ? fencedKnowledgeOf : knowledgeOf)(machine, lanes);
    std::optional<Time> joinedIn;
    for (const unsigned lane : EachLane{lanes}) {
      const std::int64_t amount =
          instruction.operands().size() > 1 ? std::uint32_t(amounts.values[lane]) : 1;
      states.values[lane] = barrier.phase | std::uint64_t(barrier.pending) << 32;
      if (expects) {
        barrier.expectedBytes += amount;
        barrier.expectedAt = machine.location();
      } else if (!form.hasResult) {
        barrier.arrivedBytes += amount;
      }
      const std::int64_t count = !form.hasResult ? 0 : expects ? 1 : amount;
      countArrivals(machine, barrier, lane, count);
      barrier.expected -= drops ? count : 0;
      if (brought && std::exchange(joinedIn, barrier.phase) != barrier.phase)
        barrier.arriving.join(machine.clocks, *brought);
      settlePhase(machine, barrier);
    }
  });
  if (form.hasResult)
    machine.assign(instruction.slots[0], states);
  return &instruction + 1;
}

/// `cp.async.mbarrier.arrive`. Without `.noinc` it adds the arrival that it then makes.
const Instruction* arriveAfterCopies(Machine& machine, const Instruction& instruction) {
  forEachBarrier(machine, instruction, [&](LaneMask lanes, FoundBarrier found) {
    PhaseBarrier& barrier = *found.barrier;
    const llvm::SaveAndRestore acting(machine.agent, {{barrier.stream, barrier.phase, {}, false}});
    endCopies(machine, lanes, 0);
    for (const unsigned lane : EachLane{instruction.form->has("noinc") ? lanes : 0}) {
      countArrivals(machine, barrier, lane, 1);
      settlePhase(machine, barrier);
    }
  });
  return &instruction + 1;
}

const Instruction* countPending(Machine& machine, const Instruction& instruction) {
  Register counts{.tags = everyLane(Order)};
  for (const unsigned lane : EachLane{machine.lanes.mask})
    counts.values[lane] = machine.at(instruction.operand(0)).values[lane] >> 32;
  machine.assign(instruction.slots[0], counts);
  return &instruction + 1;
}

const Instruction* awaitPhase(Machine& machine, const Instruction& instruction) {
  const Register& phases = machine.at(instruction.operand(1));
  const std::uint32_t compared = instruction.form->has("parity") ? 1 : UINT32_MAX;
  LaneMask ended = 0;
  forEachBarrier(machine, instruction, [&](LaneMask lanes, FoundBarrier found) {
    lanes &= lanesWhere([&](unsigned lane) {
      return ((phases.values[lane] ^ found.barrier->phase) & compared) != 0;
    });
    if (machine.options.check && found.barrier->phase != 0)
      learn(machine, lanes, found.barrier->completed);
    for (const unsigned lane :
         EachLane{machine.options.check && !found.barrier->followsWaiter ? lanes : 0}) {
      found.barrier->waiters.push_back(momentOfLane(machine, lane));
      found.barrier->awaitedAt = machine.location();
    }
    ended |= lanes;
  });
  LaneMask& timedOut = machine.warp->async.timedOut;
  const LaneMask waiting = machine.lanes.mask & ~ended & ~timedOut;
  timedOut &= ~machine.lanes.mask;
  Register answers;
  for (const unsigned lane : EachLane{ended})
    answers.values[lane] = 1;
  machine.at(instruction.slots[0])
      .take(answers, Selection(machine.lanes.mask & ~waiting), machine.frame->control);
  return waitWith(machine, instruction, waiting);
}

} // namespace

FoundBarrier barrierAt(Machine& machine, std::uint64_t address, unsigned lane) {
  const std::optional<std::uint32_t> rank = blockNamedBy(address);
  std::vector<Block>& blocks = machine.cluster->blocks;
  Block& owner = rank && *rank < blocks.size() ? blocks[*rank] : *machine.block;
  const auto found = owner.phaseBarriers.find(address - distanceToBlock(rank));
  if (found == owner.phaseBarriers.end()) {
    machine.report(
        {.kind = FindingKind::Uninitialized,
         .location = machine.location(),
         .message = machine.describe(lane) + " uses an mbarrier that is not initialized",
         .hint = "mbarrier.init must come first, with a barrier of all its users after it"});
    machine.stop(End::Hang, {});
  }
  PhaseBarrier& barrier = found->second;
  if (machine.wants(FindingKind::Race) && !isAlwaysBefore(machine, barrier.made, lane) &&
      precedenceOf(machine, barrier.made, lane) == Precedence::None)
    machine.report(
        {.kind = FindingKind::Race,
         .location = machine.location(),
         .message =
             fmt::format("{} uses an mbarrier, with nothing to order it after {} has made it",
                         machine.describe(lane), machine.describeThread(barrier.made.thread)),
         .related = {{barrier.madeAt, "it is made here"}},
         .cause = "a use of an mbarrier and its initialisation",
         .hint = "mbarrier.init must come first, with a barrier of all its users after it"});
  return {&barrier, &owner};
}

FoundBarrier barrierOf(Machine& machine, const Instruction& instruction, unsigned lane) {
  return barrierAt(machine, reachOfBarrier(machine, instruction).addresses[lane], lane);
}

void completeBytes(Machine& machine, PhaseBarrier& barrier, std::uint64_t bytes) {
  barrier.arrivedBytes += static_cast<std::int64_t>(bytes);
  settlePhase(machine, barrier);
}

void addPhases(Handlers& handlers) {
  handlers[Opcode::InitBarrier] = initialise;
  handlers[Opcode::ArriveAtBarrier] = arriveAtBarrier;
  handlers[Opcode::ArriveAfterCopies] = arriveAfterCopies;
  handlers[Opcode::CountPending] = countPending;
  handlers[Opcode::AwaitPhase] = awaitPhase;
}

} // namespace cureduce::emulator
