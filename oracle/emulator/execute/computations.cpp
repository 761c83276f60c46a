// The instructions that only compute.
#include "oracle/emulator/checks/propagation.h"
#include "oracle/emulator/execute/collectives.h"
#include "oracle/emulator/execute/handlers.h"

namespace cureduce::emulator {
namespace {

/// Gives the result its tags where that takes no more than a few vector instructions.
bool propagateQuickly(const Machine& machine, const Form& form, Tags all, Tags common,
                      Register& result) {
  if (form.role >= Role::FloatOther || form.operation.unspecified != nullptr)
    return false;
  Tags troubles = all & std::uint8_t(~tag::marks);
  if (form.role == Role::Copy)
    troubles &= tag::unset;
  else if (form.role == Role::Add)
    troubles &= common | std::uint8_t(~tag::pointer);
  result.tags = all | machine.frame->control;
  return !any(troubles & machine.lanes.bytes);
}

template <bool Checked, unsigned Count>
const Instruction* computeOne(Machine& machine, const Instruction& instruction) {
  std::array<const Register*, Count> operands;
  std::array<const Lanes*, Count> values;
  Tags all{};
  Tags common = ~all;
  for (unsigned index = 0; index < Count; ++index) {
    operands[index] = &machine.at(instruction.slots[1 + index]);
    values[index] = &operands[index]->values;
    all |= operands[index]->tags;
    common &= operands[index]->tags;
  }
  Register* result = &machine.destination(instruction);
  const Form& form = *instruction.form;
  const bool tagged = !Checked || propagateQuickly(machine, form, all, common, *result);
  Lanes* resultValues = &result->values;
  form.operation.compute(form.operation, &resultValues, values.data());
  if (!tagged)
    propagate(machine, form, operands, result);
  machine.commit(instruction, *result);
  return &instruction + 1;
}

const Instruction* move(Machine& machine, const Instruction& instruction) {
  if (!instruction.resultIsOperand)
    machine.assign(instruction.slots[0], machine.at(instruction.slots[1]));
  return &instruction + 1;
}

const Instruction* computeAny(Machine& machine, const Instruction& instruction) {
  const Form& form = *instruction.form;
  if (form.operation.warpWide)
    requireWholeWarp(machine);
  llvm::SmallVector<const Register*, 8> operands;
  llvm::SmallVector<const Lanes*, 8> values;
  for (const Slot slot : instruction.operands())
    values.push_back(&operands.emplace_back(&machine.at(slot))->values);
  const std::span<Register> storage = machine.spareRegisters(instruction.resultCount);
  llvm::SmallVector<Register*, 8> results;
  llvm::SmallVector<Lanes*, 8> resultValues;
  for (Register& result : storage)
    resultValues.push_back(&results.emplace_back(&result)->values);
  form.operation.compute(form.operation, resultValues.data(), values.data());
  if (machine.options.check)
    propagate(machine, form, operands, results);
  for (auto [slot, result] : llvm::zip(instruction.results(), storage))
    machine.assign(slot, result);
  return &instruction + 1;
}

} // namespace

void addComputations(Handlers& handlers, const Machine& machine) {
  const bool checked = machine.options.check;
  handlers[Opcode::Move] = move;
  handlers[Opcode::Compute1] = checked ? computeOne<true, 1> : computeOne<false, 1>;
  handlers[Opcode::Compute2] = checked ? computeOne<true, 2> : computeOne<false, 2>;
  handlers[Opcode::Compute3] = checked ? computeOne<true, 3> : computeOne<false, 3>;
  handlers[Opcode::Compute] = computeAny;
}

} // namespace cureduce::emulator
