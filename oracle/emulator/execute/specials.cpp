// Values that come from the hardware: special registers, the active mask and cache policies.
#include "oracle/emulator/code/specials.h"
#include "oracle/emulator/execute/handlers.h"
#include "oracle/emulator/machine/paths.h"

namespace cureduce::emulator {
namespace {

using enum SpecialRegister;

/// How many processors the GPU has, and how many warps each of them holds.
std::uint64_t capacityOf(const Schedule& schedule) { return 64 + schedule.fixedChoice(0, 128); }

std::uint64_t ofLane(SpecialRegister special, unsigned lane) {
  switch (special) {
  case LanesEqual:
    return laneBit(lane);
  case LanesBelow:
    return lowBits(lane);
  case LanesUpTo:
    return lowBits(lane + 1);
  case LanesAbove:
    return allLanes & ~lowBits(lane + 1);
  case LanesFrom:
    return allLanes & ~lowBits(lane);
  default:
    return lane;
  }
}

std::uint64_t ofWarp(Machine& machine, SpecialRegister special) {
  const Launch& launch = machine.inputs.launch;
  if (special < Lane) {
    const auto along = [&](Dim3 shape) {
      return std::array{shape.x, shape.y, shape.z}[static_cast<unsigned>(special) % 3];
    };
    const std::uint32_t id = along(machine.block->id);
    const std::uint32_t blocks = along(launch.grid);
    const std::uint32_t cluster = along(machine.clusterShape);
    return std::array{along(launch.block), id, blocks, id % cluster, cluster, id / cluster,
                      blocks / cluster}[static_cast<unsigned>(special) / 3 - 1];
  }
  const Object* workspace = machine.memory.workspace();
  const Schedule& schedule = machine.schedule;
  switch (special) {
  case RankInCluster:
    return machine.block->rank;
  case BlocksInCluster:
    return machine.clusterShape.volume();
  case HasClusters:
    return machine.code.cluster || launch.cluster != Dim3{};
  case DynamicSharedSize:
    return launch.sharedBytes;
  case ReservedShared:
    return machine.memory.reservedShared();
  case WorkspaceHigh:
    return workspace != nullptr ? workspace->address >> 32 : 0;
  case WorkspaceLow:
    return workspace != nullptr ? workspace->address & lowBits(32) : 0;
  case SpecialRegister::Warp:
    return machine.warp->index + schedule.fixedChoice(machine.block->number, warpSize);
  case Processor:
    return (machine.block->number + schedule.fixedChoice(machine.block->number, 1024)) %
           capacityOf(schedule);
  case Capacity:
    return capacityOf(schedule);
  default:
    // Time has passed, so a loop that waits for the clock does not repeat itself.
    ++machine.memory.digest;
    return (schedule.fixedChoice(0, lowBits(48)) +
            (machine.outcome.steps << schedule.fixedChoice(1, 12))) &
           lowBits(special == Clock32 ? 32 : 64);
  }
}

const Instruction* readSpecial(Machine& machine, const Instruction& instruction) {
  const auto special = static_cast<SpecialRegister>(instruction.detail);
  Register& result = machine.destination(instruction);
  if (special < BlockSize) {
    result.values = machine.threadIds[machine.warp->index][instruction.detail];
  } else if (special >= Lane && special <= LanesFrom) {
    for (unsigned lane = 0; lane < warpSize; ++lane)
      result.values[lane] = ofLane(special, lane);
  } else {
    result.values.fill(ofWarp(machine, special));
  }
  result.tags = everyLane(special >= SpecialRegister::Warp ? Order
                          : special == ReservedShared      ? tag::pointer
                                                           : 0);
  machine.commit(instruction, result);
  return &instruction + 1;
}

const Instruction* readActiveMask(Machine& machine, const Instruction& instruction) {
  if (machine.schedule.delays()) {
    park(*machine.warp, {machine.frame, &instruction, machine.lanes.mask, Path::State::Yielded});
    return resume(machine);
  }
  const bool isAlone = machine.blockThreads - machine.warp->index * warpSize == 1;
  machine.scratch.values = machine.schedule.groupsOf(machine.lanes.mask);
  machine.scratch.tags = everyLane(isAlone ? 0 : Order);
  machine.assign(instruction.slots[0], machine.scratch);
  return &instruction + 1;
}

/// PTX does not say what its bits are.
const Instruction* createPolicy(Machine& machine, const Instruction& instruction) {
  machine.assign(instruction.slots[0], {.tags = everyLane(Undefined)});
  return &instruction + 1;
}

} // namespace

void addSpecials(Handlers& handlers) {
  handlers[Opcode::Special] = readSpecial;
  handlers[Opcode::ActiveMask] = readActiveMask;
  handlers[Opcode::CreatePolicy] = createPolicy;
}

} // namespace cureduce::emulator
