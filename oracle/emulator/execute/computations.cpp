// The instructions that only compute.
#include "oracle/emulator/checks/pending_sums.h"
#include "oracle/emulator/checks/propagation.h"
#include "oracle/emulator/execute/collectives.h"
#include "oracle/emulator/execute/handlers.h"
#include "oracle/emulator/instructions/widest_vectors.h"

namespace cureduce::emulator {
namespace {

/// Kept out of line, as most operands have no tags but marks.
[[gnu::noinline]] void propagateTags(Machine& machine, const Instruction& instruction,
                                     Register& result) {
  const Form& form = *instruction.form;
  const std::array<const Register*, 3> operands{&machine.at(instruction.quick, 0),
                                                &machine.at(instruction.quick, 1),
                                                &machine.at(instruction.quick, 2)};
  if (!machine.hasOnlyThreads && form.role != Role::Copy)
    for (const Register* operand : operands)
      checkNotPending(machine, instruction, *operand);
  propagate(machine, form, {operands.data(), instruction.operands().size()}, &result);
}

template <bool Checked>
[[gnu::always_inline]] inline void computeOne(Machine& machine, const Instruction& instruction) {
  const Register& a = machine.at(instruction.quick, 0);
  const Register& b = machine.at(instruction.quick, 1);
  const Register& c = machine.at(instruction.quick, 2);
  const Form& form = *instruction.form;
  Register& result = machine.destination(instruction);
  bool tagged = true;
  if constexpr (Checked) {
    const Tags all = a.tags | b.tags | c.tags;
    tagged = form.passesMarks && !any(all & machine.lanes.bytes & std::uint8_t(~tag::marks));
    result.tags = all | machine.frame->control;
  }
  const std::array values{&a.values, &b.values, &c.values};
  Lanes* resultValues = &result.values;
  form.operation.compute(form.operation, &resultValues, values.data());
  if (!tagged) [[unlikely]]
    propagateTags(machine, instruction, result);
  [[clang::always_inline]] machine.commit(instruction, result);
}

/// Runs the copies, computations and idle markers that follow each other, as most instructions are
/// such.
template <bool Checked>
const Instruction* runSimple(Machine* machine, const Instruction* next) {
  for (;; ++next)
    if (next->opcode == Opcode::ComputeOne) [[likely]]
      computeOne<Checked>(*machine, *next);
    else if (next->opcode == Opcode::Move) [[clang::always_inline]]
      machine->assign(*next->slots.begin(), machine->at(next->quick, 0));
    else if (next->opcode != Opcode::Notify || machine->lanesThatRun(*next) != 0)
      return next;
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
  if (!machine.hasOnlyThreads && form.role != Role::Copy)
    for (const Register* operand : operands)
      checkNotPending(machine, instruction, *operand);
  const std::span<Register> storage = machine.spareRegisters(instruction.resultCount);
  llvm::SmallVector<Register*, 8> results;
  llvm::SmallVector<Lanes*, 8> resultValues;
  for (Register& result : storage)
    resultValues.push_back(&results.emplace_back(&result)->values);
  form.operation.compute(form.operation, resultValues.data(), values.data());
  if (machine.followsTags())
    propagate(machine, form, operands, results);
  for (auto [slot, result] : llvm::zip(instruction.results(), storage))
    machine.assign(slot, result);
  return &instruction + 1;
}

} // namespace

void addComputations(Handlers& handlers, const Machine& machine) {
  handlers[Opcode::Move] = handlers[Opcode::ComputeOne] =
      machine.followsTags() ? simple<true> : simple<false>;
  handlers[Opcode::Compute] = computeAny;
}

} // namespace cureduce::emulator
