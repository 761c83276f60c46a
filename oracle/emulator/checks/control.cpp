#include "oracle/emulator/checks/control.h"

#include "oracle/emulator/checks/possible_writes.h"

namespace cureduce::emulator {
namespace {

void markAssignments(Frame& frame, const Instruction& instruction, Tags marks) {
  for (const Slot result : instruction.results())
    if (result >= frame.function->firstLasting)
      frame.registers[result].tags |= marks;
  if (instruction.opcode == Opcode::StoreFrame)
    frame.addTags({std::uint32_t(instruction.offset), instruction.form->type.size()}, marks);
}

} // namespace

void enterMarkedBranch(Machine& machine, const Instruction& branch, Tags marks) {
  Frame& frame = *machine.frame;
  // A branch that these lanes are still within decides on all that this one does.
  marks &= ~frame.control;
  if (!any(marks))
    return;
  const Function& function = *frame.function;
  const BranchRegion& region = machine.flow.of(function).regionOf(function.indexOf(branch));
  bool writesMemory = false;
  for (const std::uint32_t index : region.instructions) {
    markAssignments(frame, function.code[index], marks);
    writesMemory = writesMemory || machine.flow.writesMemory(function.code[index]);
  }
  if (writesMemory)
    markPossibleWrites(machine, region.instructions, marks);
  frame.markedBranches.push_back({region.end, marks});
  frame.control |= marks;
}

void leaveMarkedBranches(Frame& frame, std::uint32_t target, LaneMask lanes) {
  frame.control = frame.inherited;
  for (MarkedBranch& branch : frame.markedBranches) {
    if (branch.end == target)
      branch.marks &= ~spread(lanes);
    frame.control |= branch.marks;
  }
  std::erase_if(frame.markedBranches,
                [](const MarkedBranch& branch) { return !any(branch.marks); });
}

} // namespace cureduce::emulator
