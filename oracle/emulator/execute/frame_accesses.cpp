// Addresses, loads and stores of places in the frame that are known before the run.
#include "oracle/emulator/code/addresses.h"
#include "oracle/emulator/execute/handlers.h"
#include "support/limits.h"

#include <llvm/Support/MathExtras.h>

namespace cureduce::emulator {
namespace {

template <bool Checked>
const Instruction* load(Machine& machine, const Instruction& instruction) {
  const auto offset = static_cast<std::uint32_t>(instruction.offset);
  Register& result = machine.destination(instruction);
  machine.frame->wordAt(offset).load<Checked>(offset % wordSize, instruction.form->type.bits / 8,
                                              result, machine.lanes);
  if constexpr (Checked)
    result.tags |= machine.frame->control;
  machine.commit(instruction, result);
  return &instruction + 1;
}

template <bool Checked>
const Instruction* store(Machine& machine, const Instruction& instruction) {
  const auto offset = static_cast<std::uint32_t>(instruction.offset);
  machine.frame->wordAt(offset).store<Checked>(offset % wordSize, instruction.form->type.bits / 8,
                                               machine.at(instruction.slots[0]), machine.lanes,
                                               machine.frame->control);
  return &instruction + 1;
}

const Instruction* accessAndTell(Machine& machine, const Instruction& instruction) {
  const bool loads = instruction.opcode == Opcode::LoadFrame;
  const std::uint32_t offset = machine.frame->base + instruction.offset;
  std::array<Target, warpSize> targets;
  targets.fill({Space::Local, 0, offset});
  for (Observer* observer : machine.listeners.ofLocalAccesses)
    observer->onAccess(machine, {loads ? Access::Kind::Read : Access::Kind::Write,
                                 instruction.form->type.size(), machine.lanes.mask, targets});
  return loads ? load<true>(machine, instruction) : store<true>(machine, instruction);
}

const Instruction* givePointers(Machine& machine, const Instruction& instruction, auto addressIn) {
  Register& result = machine.destination(instruction);
  for (unsigned lane = 0; lane < warpSize; ++lane)
    result.values[lane] = addressIn(lane);
  result.tags = machine.frame->control | tag::pointer;
  machine.commit(instruction, result);
  return &instruction + 1;
}

const Instruction* givePointer(Machine& machine, const Instruction& instruction,
                               std::uint64_t address) {
  return givePointers(machine, instruction, [&](unsigned) { return address; });
}

const Instruction* takeAddress(Machine& machine, const Instruction& instruction) {
  return givePointer(machine, instruction, machine.frame->addressFrom(instruction));
}

const Instruction* declareLocal(Machine& machine, const Instruction& instruction) {
  LocalState& state = machine.frame->locals[instruction.detail];
  state.live |= machine.lanes.mask;
  if (machine.options.check)
    state.inOddLife ^= machine.lanes.mask;
  const std::uint64_t address = machine.frame->addressFrom(instruction);
  return givePointers(machine, instruction, [&](unsigned lane) {
    return address + lane * laneDistance +
           (hasLane(state.inOddLife, lane) ? LocalAddress::oddLifeBit : 0);
  });
}

/// `alloca`: the frame grows by what the greediest lane asks for, until the function returns.
const Instruction* allocate(Machine& machine, const Instruction& instruction) {
  constexpr std::uint32_t alignment = 16;
  Frame& frame = *machine.frame;
  std::uint64_t size = 0;
  for (const unsigned lane : EachLane{machine.lanes.mask})
    size = std::max(size, machine.at(instruction.operand(0)).values[lane]);
  const std::uint32_t offset = llvm::alignTo(frame.size(), alignment);
  if (std::max(size, frame.base + offset + size) > limits::stackBytes.most)
    machine.stop(End::Unsupported, "an `alloca` that is " + limits::stackBytes.passed());
  frame.words.resize(llvm::divideCeil(offset + size, wordSize));
  if (machine.options.check)
    frame.makeUnset({offset, std::uint32_t(size)}, machine.lanes);
  return givePointer(machine, instruction, LocalAddress{frame.base + offset}.bits());
}

} // namespace

void addFrameAccesses(Handlers& handlers, const Machine& machine) {
  handlers[Opcode::LoadFrame] = machine.followsTags() ? load<true> : load<false>;
  handlers[Opcode::StoreFrame] = machine.followsTags() ? store<true> : store<false>;
  if (!machine.listeners.ofLocalAccesses.empty())
    handlers[Opcode::LoadFrame] = handlers[Opcode::StoreFrame] = accessAndTell;
  handlers[Opcode::FrameAddress] = takeAddress;
  handlers[Opcode::DeclareLocal] = declareLocal;
  handlers[Opcode::Allocate] = allocate;
}

} // namespace cureduce::emulator
