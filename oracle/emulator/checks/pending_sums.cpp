#include "oracle/emulator/checks/pending_sums.h"

namespace cureduce::emulator {
namespace {

/// No byte of the pattern is 0, so every byte of the sum keeps its part of it in memory.
constexpr std::uint32_t pattern = 0x5a5a5a00;
constexpr Time groups = 255;

bool isPending(std::uint32_t unset) { return (unset & ~0xffU) == pattern; }

} // namespace

void makePending(Register& sum, Time group) {
  sum.tags |= tag::unset;
  sum.unset.fill(pattern + group % groups + 1);
}

LaneMask pendingLanesOf(const Register& value) {
  const LaneMask unset = lanesWith(value.tags, tag::unset);
  return unset != 0 && isPending(value.unset[firstLane(unset)]) ? unset : 0;
}

void releaseSums(Machine& machine, llvm::function_ref<bool(Time age)> hasEnded) {
  const Time open = machine.warp->async.products.committed % groups;
  const auto isDue = [&](std::uint32_t unset) {
    return isPending(unset) && hasEnded((open + groups - ((unset & 0xff) - 1)) % groups);
  };
  const unsigned lane = firstLane(machine.lanes.mask);
  const Tags kept = everyLane(~tag::unset);
  for (Frame* frame = machine.frame; frame != nullptr; frame = frame->caller) {
    for (Register& value : frame->registers)
      if (isDue(value.unsetBits(lane)))
        value.tags &= kept;
    for (Word& word : frame->words)
      for (const unsigned first : {0, 4})
        if ((word.tags[first][lane] & tag::unset) != 0 && isDue(word.unset[lane] >> 8 * first))
          for (Tags& tags : std::span(word.tags).subspan(first, 4))
            tags &= kept;
  }
}

void checkNotPending(Machine& machine, const Instruction& user, const Register& value) {
  const LaneMask lanes = pendingLanesOf(value) & machine.lanes.mask;
  if (lanes == 0)
    return;
  machine.current = &user;
  machine.report(
      {.kind = FindingKind::Race,
       .location = machine.location(),
       .message = machine.describe(firstLane(lanes)) +
                  " uses an accumulator before the wait for its wgmma",
       .related = {{machine.location(), "it may not have its value yet"}},
       .cause = "an accumulator that is used before its wait",
       .hint = "put wgmma.commit_group and a wgmma.wait_group that covers it before this use",
       .missing = {MissingOrder::Kind::Completion}});
  releaseSums(machine, [](Time) { return true; });
}

} // namespace cureduce::emulator
