// Loads and stores through addresses.
#include "oracle/emulator/execute/handlers.h"
#include "oracle/emulator/execute/transfer.h"

namespace cureduce::emulator {
namespace {

const Instruction* load(Machine& machine, const Instruction& instruction) {
  const unsigned size = instruction.form->type.size();
  Transfer transfer =
      transferFor(machine, instruction, Access::Kind::Read, size * instruction.resultCount);
  Register& first = machine.destination(instruction);
  transfer.read(0, size, first);
  machine.commit(instruction, first);
  for (unsigned element = 1; element < instruction.resultCount; ++element) {
    transfer.read(element * size, size, machine.scratch);
    machine.assign(instruction.slots[element], machine.scratch);
  }
  return &instruction + 1;
}

const Instruction* store(Machine& machine, const Instruction& instruction) {
  const unsigned size = instruction.form->type.size();
  const llvm::ArrayRef<Slot> elements = instruction.operands().drop_front();
  Transfer transfer =
      transferFor(machine, instruction, Access::Kind::Write, size * elements.size());
  for (const auto [element, slot] : llvm::enumerate(elements))
    transfer.write(element * size, size, machine.at(slot));
  return &instruction + 1;
}

} // namespace

void addAccesses(Handlers& handlers) {
  handlers[Opcode::Load] = load;
  handlers[Opcode::Store] = store;
}

} // namespace cureduce::emulator
