// The instructions that only compute.
#include "oracle/emulator/checks/propagation.h"
#include "oracle/emulator/execute/collectives.h"
#include "oracle/emulator/execute/handlers.h"
#include "oracle/emulator/instructions/widest_vectors.h"

namespace cureduce::emulator {
namespace {

/// The tags beyond marks that may pass unchanged from one operand to the result.
constexpr std::uint8_t passingTags(Role role) {
  return role == Role::Copy ? ~tag::unset : role == Role::Add ? tag::pointer : 0;
}

/// Gives the result its tags where that takes no more than a few vector instructions.
bool propagateQuickly(const Machine& machine, const Form& form,
                      const std::array<const Register*, 3>& operands, Register& result) {
  const Tags all = operands[0]->tags | operands[1]->tags | operands[2]->tags;
  const Tags troubles =
      (all & std::uint8_t(~passingTags(form.role))) | (operands[0]->tags & operands[1]->tags);
  result.tags = all | machine.frame->control;
  return !any(troubles & std::uint8_t(~tag::marks) & machine.lanes.bytes) &&
         form.role < Role::FloatOther && form.operation.unspecified == nullptr;
}

template <bool Checked>
[[gnu::always_inline]] inline void computeOne(Machine& machine, const Instruction& instruction) {
  // Repeating an operand, to make three, is cheaper than a branch on their number.
  const std::size_t count = instruction.slots.size() - 1;
  const std::array<const Register*, 3> operands{&machine.at(instruction.slots[1]),
                                                &machine.at(instruction.slots[1 + count / 2]),
                                                &machine.at(instruction.slots[count])};
  const std::array values{&operands[0]->values, &operands[1]->values, &operands[2]->values};
  Register& result = machine.destination(instruction);
  const Form& form = *instruction.form;
  const bool tagged = !Checked || propagateQuickly(machine, form, operands, result);
  Lanes* resultValues = &result.values;
  form.operation.compute(form.operation, &resultValues, values.data());
  if (!tagged) [[unlikely]]
    propagate(machine, form, llvm::ArrayRef(operands.data(), count), &result);
  [[clang::always_inline]] machine.commit(instruction, result);
}

/// Most instructions are of these two kinds, so one loop runs all that follow each other.
template <bool Checked>
const Instruction* runSimple(Machine* machine, const Instruction* next) {
  for (;; ++next)
    if (next->opcode == Opcode::ComputeOne)
      computeOne<Checked>(*machine, *next);
    else if (next->opcode != Opcode::Move)
      return next;
    else if (!next->resultIsOperand) [[clang::always_inline]]
      machine->assign(next->slots[0], machine->at(next->slots[1]));
}

template <bool Checked>
const Instruction* simple(Machine& machine, const Instruction& first) {
  return withWidestVectors<runSimple<Checked>>(&machine, &first);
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
  handlers[Opcode::Move] = handlers[Opcode::ComputeOne] =
      machine.options.check ? simple<true> : simple<false>;
  handlers[Opcode::Compute] = computeAny;
}

} // namespace cureduce::emulator
