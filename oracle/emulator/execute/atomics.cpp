// Atomic updates and fences.
#include "oracle/emulator/bounds/atomics.h"
#include "oracle/emulator/checks/signals.h"
#include "oracle/emulator/execute/combine.h"
#include "oracle/emulator/execute/handlers.h"
#include "oracle/emulator/execute/transfer.h"

namespace cureduce::emulator {
namespace {

/// In global memory, an atomic sum of two f32 flushes subnormal numbers to zero.
const Operation& operationIn(Space space, const Form& form) {
  static const Operation flushingSum = findOperation("add.rn.ftz.f32", 1, 2).value();
  const bool flushes =
      space == Space::Global && form.variant == Variant::Add && form.operation.results == "f";
  return flushes ? flushingSum : form.operation;
}

/// `last` is the instruction's last operand, which differs from `operand` only in `cas`.
Scalar updated(const Form& form, Space space, Scalar old, Scalar operand, Scalar last) {
  const std::uint8_t marks = old.marks() | operand.marks();
  const std::uint64_t unset = (old.unset | operand.unset) != 0 ? ~std::uint64_t{0} : 0;
  switch (form.variant) {
  case Variant::Exchange:
    return operand;
  case Variant::CompareAndSwap: {
    Scalar kept = old.value == operand.value ? last : old;
    kept.tags |= ((old.tags | operand.tags) & tag::marks) | (marks & Inexact);
    kept.unset |= unset;
    return kept;
  }
  case Variant::Increment:
    return {old.value >= operand.value ? 0 : old.value + 1, marks, unset};
  case Variant::Decrement:
    return {old.value == 0 || old.value > operand.value ? operand.value : old.value - 1, marks,
            unset};
  default:
    return combine(operationIn(space, form), old, operand);
  }
}

} // namespace

void updateAtomically(Machine& machine, const Form& form, Transfer& transfer, unsigned at,
                      const Register& operand, const Register& last, Register& result) {
  const auto next = [&](unsigned lane, Scalar old, const Object* object, std::uint64_t offset) {
    // A bulk reduction keeps subnormal numbers in every space.
    const Space space = object != nullptr && !machine.agent ? object->space : Space::Local;
    return boundUpdate(machine, form, {object, offset, old, operand.at(lane)},
                       updated(form, space, old, operand.at(lane), last.at(lane)));
  };
  transfer.update(at, form.type.size(), next, result);
}

namespace {

const Instruction* atomic(Machine& machine, const Instruction& instruction) {
  const Form& form = *instruction.form;
  const unsigned size = form.type.size();
  const std::size_t elements =
      form.variant == Variant::CompareAndSwap ? 1 : instruction.operands().size() - 1;
  const Register& last = machine.at(instruction.slots.back());
  Transfer transfer = transferFor(machine, instruction, Access::Kind::Atomic, size * elements);
  const std::span<Register> results = machine.spareRegisters(elements);
  for (auto [element, result] : llvm::enumerate(results)) {
    const Register& operand = machine.at(instruction.operand(1 + element));
    updateAtomically(machine, form, transfer, element * size, operand, last, result);
  }
  for (const auto [slot, result] : llvm::zip(instruction.results(), results))
    machine.assign(slot, result);
  return &instruction + 1;
}

/// `exch` or `cas` of 128 bits. Each lane makes both halves before the next lane starts.
const Instruction* wideAtomic(Machine& machine, const Instruction& instruction) {
  constexpr unsigned half = 8;
  const bool compares = instruction.form->variant == Variant::CompareAndSwap;
  const auto operandAt = [&](unsigned index, unsigned lane) {
    return machine.at(instruction.operand(1 + index)).at(lane);
  };
  std::array<Register, 2> results;
  for (LaneMask left = machine.lanes.mask; left != 0;) {
    const unsigned lane = machine.schedule.pick(left);
    left &= ~laneBit(lane);
    Transfer transfer(machine, *instruction.form,
                      {Access::Kind::Atomic, instruction.form->space, 2 * half,
                       machine.at(instruction.operand(0)), instruction.offset, laneBit(lane)});
    bool swaps = true;
    std::uint8_t marks = 0;
    for (unsigned part = 0; part < 2 && compares; ++part) {
      const Scalar old = transfer.peek(lane, part * half, half);
      swaps &= old.value == operandAt(part, lane).value;
      marks |= old.marks() | operandAt(part, lane).marks();
    }
    for (auto [part, result] : llvm::enumerate(results)) {
      const auto next = [&](unsigned, Scalar old, const Object*, std::uint64_t) {
        Scalar kept = swaps ? operandAt(part + (compares ? 2 : 0), lane) : old;
        kept.tags |= marks;
        return kept;
      };
      Register old;
      transfer.update(part * half, half, next, old);
      result.set(lane, old.at(lane));
    }
  }
  for (const auto [slot, result] : llvm::zip(instruction.results(), results))
    machine.assign(slot, result);
  return &instruction + 1;
}

const Instruction* fence(Machine& machine, const Instruction& instruction) {
  if (machine.options.check)
    noteFence(machine, *instruction.form);
  return &instruction + 1;
}

} // namespace

void addAtomics(Handlers& handlers) {
  handlers[Opcode::Atomic] = atomic;
  handlers[Opcode::WideAtomic] = wideAtomic;
  handlers[Opcode::Fence] = fence;
}

} // namespace cureduce::emulator
