// The barrier and the addresses of a cluster, and the wait for the grid ahead.

#include "oracle/emulator/async/waiting.h"
#include "oracle/emulator/checks/ordering.h"
#include "oracle/emulator/code/addresses.h"
#include "oracle/emulator/execute/handlers.h"

namespace cureduce::emulator {
namespace {

const Instruction* arriveAtCluster(Machine& machine, const Instruction& instruction) {
  if (machine.options.check)
    machine.cluster->arriving.join(
        machine.clocks, (instruction.form->has("relaxed") ? fencedKnowledgeOf : knowledgeOf)(
                            machine, machine.lanes.mask));
  machine.warp->async.atCluster |= machine.lanes.mask;
  settleClusterBarrier(machine);
  return waitWith(machine, instruction, 0);
}

const Instruction* awaitCluster(Machine& machine, const Instruction& instruction) {
  const LaneMask waiting = machine.lanes.mask & machine.warp->async.atCluster;
  if (machine.options.check)
    learn(machine, machine.lanes.mask & ~waiting, machine.cluster->completed);
  return waitWith(machine, instruction, waiting);
}

const Instruction* mapToBlock(Machine& machine, const Instruction& instruction) {
  const Register& ranks = machine.at(instruction.operand(1));
  Register result = machine.at(instruction.operand(0));
  result.tags |= machine.marksOfDeciding(ranks, "names a block with a value");
  for (const unsigned lane : EachLane{machine.lanes.mask}) {
    const std::uint32_t rank = ranks.values[lane];
    if (rank >= machine.cluster->blocks.size()) {
      machine.complain(FindingKind::OutOfBounds, lane, "names block {} in a cluster of {}", rank,
                       machine.cluster->blocks.size());
      machine.stop(End::Fault, fault::illegalAddress);
    }
    result.values[lane] += (rank != machine.block->rank ? distanceToBlock(rank) : 0) -
                           distanceToBlock(blockNamedBy(result.values[lane]));
  }
  machine.assign(instruction.slots[0], result);
  return &instruction + 1;
}

const Instruction* rankOfAddress(Machine& machine, const Instruction& instruction) {
  const Register& addresses = machine.at(instruction.operand(0));
  Register result{.tags = addresses.tags & tag::marks};
  for (const unsigned lane : EachLane{machine.lanes.mask})
    result.values[lane] = blockNamedBy(addresses.values[lane]).value_or(machine.block->rank);
  machine.assign(instruction.slots[0], result);
  return &instruction + 1;
}

const Instruction* awaitGrid(Machine& machine, const Instruction& instruction) {
  const auto overlaps = [](const Region& buffer) { return !buffer.earlierWrites.empty(); };
  if (machine.options.check && llvm::any_of(machine.inputs.buffers, overlaps))
    learn(machine, machine.lanes.mask, {.followsGridAhead = true});
  return &instruction + 1;
}

} // namespace

void settleClusterBarrier(Machine& machine) {
  Cluster& cluster = *machine.cluster;
  LaneMask arrived = 0;
  for (const Block& block : cluster.blocks)
    for (const Warp& warp : block.warps) {
      if ((warp.live & ~warp.async.atCluster) != 0)
        return;
      arrived |= warp.async.atCluster;
    }
  if (arrived == 0)
    return;
  for (Block& block : cluster.blocks)
    for (Warp& warp : block.warps)
      warp.async.atCluster = 0;
  cluster.completed.join(machine.clocks, std::exchange(cluster.arriving, {}));
  wakeWaiters(machine);
}

void addClusters(Handlers& handlers) {
  handlers[Opcode::ArriveAtCluster] = arriveAtCluster;
  handlers[Opcode::AwaitCluster] = awaitCluster;
  handlers[Opcode::MapToBlock] = mapToBlock;
  handlers[Opcode::RankOfAddress] = rankOfAddress;
  handlers[Opcode::AwaitGrid] = awaitGrid;
}

} // namespace cureduce::emulator
