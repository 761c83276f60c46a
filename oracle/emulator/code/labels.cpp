#include "oracle/emulator/code/passes.h"

namespace cureduce::emulator {
namespace {

void forEachLabel(Function& function, llvm::function_ref<void(std::uint32_t&)> visit) {
  for (Instruction& instruction : function.code)
    forEachTarget(function, instruction, visit);
}

/// Makes one two-way branch of `@p bra A; bra B;`.
void fuseBranches(std::vector<Instruction>& code, const std::vector<std::uint32_t>& uses) {
  for (std::size_t index = 0; index + 2 < code.size(); ++index) {
    Instruction& branch = code[index];
    Instruction& label = code[index + 1];
    Instruction& jump = code[index + 2];
    if (branch.opcode != Opcode::Branch || label.opcode != Opcode::Label ||
        jump.opcode != Opcode::Jump || uses[label.target] != 1)
      continue;
    if (branch.target != label.target && branch.otherwise != label.target)
      continue;
    (branch.target == label.target ? branch.target : branch.otherwise) = jump.target;
    label.opcode = jump.opcode = Opcode::Nothing;
  }
}

} // namespace

void resolveLabels(Draft& draft) {
  Function& function = draft.function;
  std::vector<std::uint32_t> uses(draft.labels.size());
  forEachLabel(function, [&](std::uint32_t& label) { ++uses[label = draft.labels[label]]; });
  fuseBranches(function.code, uses);

  std::vector<std::uint32_t> positions(uses.size());
  std::vector<Instruction>& code = function.code;
  std::size_t kept = 0;
  std::uint32_t steps = 0;
  for (Instruction& instruction : code) {
    steps += instruction.opcode == Opcode::Nothing ? 0 : instruction.steps;
    if (instruction.opcode == Opcode::Label && uses[instruction.target] > 0) {
      // Lanes meet again only at a jump, so running into a label is one.
      const bool runsInto = kept == 0 || !endsBlock(code[kept - 1].opcode);
      positions[instruction.target] = kept + runsInto;
      if (runsInto)
        instruction.opcode = Opcode::Jump;
    }
    if (instruction.opcode >= Opcode::Label)
      continue;
    if (endsBlock(instruction.opcode))
      instruction.steps = std::exchange(steps, 0);
    if (&instruction != &code[kept++])
      code[kept - 1] = std::move(instruction);
  }
  code.resize(kept);
  forEachLabel(function, [&](std::uint32_t& label) { label = positions[label]; });
}

} // namespace cureduce::emulator
