#include "oracle/emulator/checks/repetition.h"

#include "oracle/emulator/code/addresses.h"

namespace cureduce::emulator {
namespace {

/// A watch lasts for this share of the back jumps before it.
constexpr std::uint64_t watchShare = 8;

std::uint64_t stateOf(const Machine& machine, const LoopSlice& loop, LaneMask lanes) {
  std::uint64_t state = loop.open ? scramble(machine.memory.digest) + lanes : 0;
  const auto add = [&](const Lanes& values, std::uint64_t bits) {
    for (const unsigned lane :
         EachLane{loop.open ? machine.frame->lanes : laneBit(machine.warp->watch.lane)})
      state = scramble(state + 1) + (inAnyLife(values[lane]) & bits);
  };
  for (const Slot slot : loop.registers)
    add(machine.at(slot).values, ~std::uint64_t{0});
  for (const auto [bits, word] : llvm::zip_first(loop.frameBits, machine.frame->words))
    if (bits != 0)
      add(word.values, bits);
  return state;
}

/// Whether this round of a loop has read through atomics just what the round before did.
bool pollsInVain(LoopWatch& watch) {
  const std::uint64_t polled = std::exchange(watch.polled, 0);
  return polled != 0 && std::exchange(watch.polledBefore, polled) == polled;
}

void startWatch(Machine& machine, std::uint32_t from, std::uint32_t to, LaneMask lanes) {
  const auto [entry, isNew] = machine.loops.slices.try_emplace({machine.current, to});
  if (isNew)
    entry->second = sliceLoop(machine.code, machine.flow, *machine.frame->function, to, from);
  LoopWatch& watch = machine.warp->watch;
  if (llvm::is_contained(watch.ended, &entry->second))
    return;
  watch.frame = machine.frame;
  watch.loop = &entry->second;
  watch.lane = firstLane(lanes);
  watch.visits = 0;
  ++machine.loops.watches;
}

void endWatch(Machine& machine) {
  LoopWatch& watch = machine.warp->watch;
  watch.stuckWith.reset();
  machine.loops.watches -= std::exchange(watch.frame, nullptr) != nullptr;
}

std::string_view causeOfRepetition(const LoopWatch& watch) {
  const LoopSlice& loop = *watch.loop;
  if (loop.open)
    return "a loop that waits for memory or for other threads";
  if (!std::has_single_bit(watch.visits))
    return "a loop whose values come round again";
  const bool testsNothing =
      loop.registers.empty() && llvm::all_of(loop.frameBits, std::logical_not());
  return testsNothing ? "a loop without a test" : "a loop that changes nothing that it tests";
}

bool repeats(Machine& machine, LaneMask lanes) {
  LoopWatch& watch = machine.warp->watch;
  const std::uint64_t state = stateOf(machine, *watch.loop, lanes);
  if (watch.visits == 0 || state != watch.keptState) {
    if (std::has_single_bit(++watch.visits))
      watch.keptState = state;
    watch.stuckWith.reset();
    return false;
  }
  machine.loops.spinner = machine.firstThread() + watch.lane;
  machine.loops.spinnersLoop = machine.location();
  machine.loops.spinnersCause = causeOfRepetition(watch);
  if (!watch.loop->open)
    reportEndlessLoop(machine);
  watch.repeated |= lanes;
  if (lanes == machine.warp->live)
    watch.stuckWith = machine.memory.digest;
  // The watch lasts for as long as the lanes repeat themselves.
  watch.backJumps = watch.start;
  return true;
}

} // namespace

bool watchJump(Machine& machine, std::uint32_t from, std::uint32_t to, LaneMask lanes) {
  LoopWatch& watch = machine.warp->watch;
  const bool goesBack = to <= from;
  const bool polls = goesBack && pollsInVain(watch);
  if (goesBack && ++watch.backJumps >= watch.start) {
    if (watch.backJumps > watch.start + watch.start / watchShare) {
      endWatch(machine);
      watch.ended.clear();
      watch.start *= 2;
    } else if (watch.frame == nullptr) {
      startWatch(machine, from, to, lanes);
    }
  }
  if (watch.frame != machine.frame || !hasLane(lanes, watch.lane))
    return polls;
  if (!watch.loop->inside[to]) {
    watch.ended.push_back(watch.loop);
    endWatch(machine);
    return polls;
  }
  return (to == watch.loop->header && repeats(machine, lanes)) || polls;
}

void reportEndlessLoop(Machine& machine) {
  machine.report({.kind = FindingKind::NonTermination,
                  .location = machine.loops.spinnersLoop,
                  .message = fmt::format("{} never leaves this loop: all that decides when it ends "
                                         "has come back to the same values",
                                         machine.describeThread(machine.loops.spinner.value_or(0))),
                  .cause = std::string(machine.loops.spinnersCause)});
  machine.stop(End::Hang, {});
}

} // namespace cureduce::emulator
