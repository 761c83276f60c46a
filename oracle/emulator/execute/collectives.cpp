#include "oracle/emulator/execute/collectives.h"

#include "oracle/emulator/execute/exchange.h"
#include "oracle/emulator/execute/handlers.h"
#include "oracle/emulator/machine/paths.h"

namespace cureduce::emulator {
namespace {

/// Lanes may meet from different places of the text, as long as the instruction is spelt the same.
bool waitsIn(const Path& path, const Form& form) {
  return path.state == Path::State::AtCollective && path.next->form == &form;
}

/// The waiting lanes for which all live lanes of their mask wait too, with the same mask.
LaneMask findReady(const Exchange& exchange, LaneMask waiting, LaneMask live) {
  const Lanes& masks = exchange.masks().values;
  LaneMask ready = 0;
  for (LaneMask left = waiting; left != 0;) {
    const LaneMask mask = masks[firstLane(left)];
    const LaneMask alike =
        waiting & lanesWhere([&](unsigned lane) { return LaneMask(masks[lane]) == mask; });
    // A lane outside its own mask has been reported, and waits for nobody.
    ready |= (mask & live & ~alike) == 0 ? alike : alike & ~mask;
    left &= ~alike;
  }
  return ready;
}

void settle(Machine& machine, const Form& form, unsigned operands) {
  Warp& warp = *machine.warp;
  const std::span<Register> registers = machine.spareRegisters(operands + 2);
  Exchange exchange{form, registers.first(operands), registers.last(2)};
  LaneMask waiting = 0;
  for (const Path& path : warp.paths) {
    if (!waitsIn(path, form))
      continue;
    waiting |= path.lanes;
    const Selection lanes(path.lanes);
    for (auto [slot, operand] : llvm::zip(path.next->operands(), exchange.operands))
      operand.take(machine.at(*path.frame, slot), lanes);
  }
  exchange.lanes = findReady(exchange, waiting, warp.live);
  if (exchange.lanes == 0)
    return;
  carryOut(machine, exchange);
  for (const Path& path : warp.paths) {
    if (!waitsIn(path, form) || (path.lanes & exchange.lanes) == 0)
      continue;
    const Selection lanes(path.lanes & exchange.lanes);
    for (auto [slot, result] : llvm::zip(path.next->results(), exchange.results)) {
      result.tags |= (path.frame->control | (exchange.masks().tags & tag::marks)) & lanes.bytes;
      path.frame->registers[slot].take(result, lanes);
    }
  }
  wake(warp, Path::State::AtCollective, exchange.lanes);
}

/// Lanes that come together, and of which one names the other, must give the same mask.
void checkAgreement(Machine& machine, const Lanes& masks) {
  for (LaneMask left = machine.lanes.mask; left != 0;) {
    const LaneMask mask = masks[firstLane(left)];
    const LaneMask alike = lanesWhere([&](unsigned lane) { return LaneMask(masks[lane]) == mask; });
    if (const LaneMask others = machine.lanes.mask & mask & ~alike; others != 0)
      machine.complain(FindingKind::WarpMask, firstLane(left),
                       "names lane {} in the mask {:#010x}, but that lane gives {:#010x}",
                       firstLane(others), mask, LaneMask(masks[firstLane(others)]));
    left &= ~alike;
  }
}

const Instruction* meet(Machine& machine, const Instruction& instruction) {
  const Register& masks = machine.at(instruction.slots.back());
  if (machine.options.check)
    machine.marksOfDeciding(masks, "names lanes with a mask");
  const LaneMask outsiders = machine.lanes.mask & lanesWhere([&](unsigned lane) {
                               return (masks.values[lane] >> lane & 1) == 0;
                             });
  if (outsiders != 0)
    machine.complain(FindingKind::WarpMask, firstLane(outsiders),
                     "is lane {}, which its own mask {:#010x} leaves out", firstLane(outsiders),
                     LaneMask(masks.values[firstLane(outsiders)]));
  checkAgreement(machine, masks.values);
  park(*machine.warp, {machine.frame, &instruction, machine.lanes.mask, Path::State::AtCollective});
  settle(machine, *instruction.form, instruction.operands().size());
  return resume(machine);
}

const Instruction* converge(Machine& machine, const Instruction& instruction) {
  return machine.lanes.mask == machine.warp->live ? &instruction + 1 : meet(machine, instruction);
}

} // namespace

void settleCollectives(Machine& machine) {
  // Settling changes the paths.
  for (const Path& path : std::vector(machine.warp->paths))
    if (path.state == Path::State::AtCollective)
      settle(machine, *path.next->form, path.next->operands().size());
}

void requireWholeWarp(Machine& machine) {
  if (machine.lanes.mask != allLanes)
    machine.complain(FindingKind::WarpMask, firstLane(machine.lanes.mask),
                     "runs `{}` with the lanes {:#010x}, but it needs all 32",
                     machine.current->form->spelling, machine.lanes.mask);
}

void addCollectives(Handlers& handlers) {
  handlers[Opcode::Converge] = converge;
  for (const Opcode opcode : {Opcode::SyncWarp, Opcode::Shuffle, Opcode::Vote, Opcode::Match,
                              Opcode::Reduce, Opcode::Elect})
    handlers[opcode] = meet;
}

} // namespace cureduce::emulator
