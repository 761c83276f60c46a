#include "oracle/emulator/checks/neighbours.h"

#include "oracle/emulator/checks/ordering.h"

namespace cureduce::emulator {
namespace {

void reportEarlyExit(Machine& machine, const Block& owner, const RemoteUse& use) {
  machine.report(
      {.kind = FindingKind::Race,
       .location = use.location,
       .message = fmt::format(
           "{} uses the shared memory of block ({},{},{}), which may have exited",
           machine.describeThread(use.moment.thread), owner.id.x, owner.id.y, owner.id.z),
       .related = {{machine.location(), owner.liveThreads == 0 && &owner == machine.block
                                            ? "that block exits here"
                                            : "nothing keeps that block from exiting before this"}},
       .cause = "a use of the shared memory of a block that may have exited",
       .hint = "a block must outlast all uses of its shared memory: end it with cluster.sync()",
       .missing = {MissingOrder::Kind::Completion}});
}

} // namespace

void noteRemoteUse(Machine& machine, Block& owner, unsigned lane) {
  if (!machine.options.check || &owner == machine.block)
    return;
  const std::optional<Agent>& agent = machine.agent;
  const RemoteUse use{{std::uint32_t(machine.firstThread() + machine.actor(lane)),
                       agent ? agent->turn : machine.block->clock.now, machine.block->clock.phase,
                       agent ? agent->stream : 0},
                      machine.location()};
  if (owner.liveThreads == 0)
    reportEarlyExit(machine, owner, use);
  owner.remoteUses[{use.moment.thread, use.moment.stream}] = use;
}

void noteExit(Machine& machine) {
  std::erase_if(machine.block->remoteUses, [&](const auto& entry) {
    for (const unsigned lane : EachLane{machine.lanes.mask})
      if (isAlwaysBefore(machine, entry.second.moment, lane) ||
          precedenceOf(machine, entry.second.moment, lane) != Precedence::None)
        return true;
    return false;
  });
  if (machine.block->liveThreads == 0 && !machine.block->remoteUses.empty())
    reportEarlyExit(machine, *machine.block, machine.block->remoteUses.begin()->second);
}

void checkGridAhead(Machine& machine, const Touch& touch) {
  const WarpClock& warp = machine.warp->clock;
  const bool mayBeHoisted =
      touch.form.nonCoherent ||
      (touch.kind == Access::Kind::Read &&
       llvm::is_contained(machine.options.restrictedBuffers, touch.object.buffer));
  for (const unsigned lane : EachLane{touch.lanes}) {
    const std::uint64_t offset = touch.offsets[lane];
    const auto range = std::ranges::upper_bound(touch.object.earlierWrites, offset, {},
                                                &ByteRanges::value_type::second);
    const bool hasWaited =
        machine.block->clock.knowledge.followsGridAhead ||
        (!warp.lanes.empty() && warp.lanes[machine.actor(lane)].knowledge.followsGridAhead);
    if (range == touch.object.earlierWrites.end() || range->first >= offset + touch.size ||
        (hasWaited && !mayBeHoisted) || !machine.wants(FindingKind::Race))
      continue;
    machine.report(
        {.kind = FindingKind::Race,
         .location = machine.location(),
         .message = fmt::format(
             "{} {} offset {} of {}{}, while the kernel ahead of this launch may "
             "still be writing it",
             machine.describe(lane), touch.kind == Access::Kind::Read ? "reads" : "writes", offset,
             touch.object.name, hasWaited ? " as read-only data" : ""),
         .related = {{machine.location(), "the launch may start early"}},
         .cause = "an access to " + touch.object.name + " beside the kernel ahead",
         .hint = hasWaited
                     ? "the compiler may move such a load before the wait: drop `__restrict__` "
                       "or `__ldg` from this pointer"
                     : "call cudaGridDependencySynchronize() before this access",
         .missing = {MissingOrder::Kind::Completion}});
  }
}

} // namespace cureduce::emulator
