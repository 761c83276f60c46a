// `ldmatrix`, `stmatrix`, `wmma.load` and `wmma.store`: each lane moves the elements that it holds.
#include "oracle/emulator/execute/collectives.h"
#include "oracle/emulator/execute/handlers.h"
#include "oracle/emulator/execute/transfer.h"

namespace cureduce::emulator {
namespace {

using Kind = Access::Kind;

/// The address of one element in each lane, from its number among those that the lane holds.
using Addressing = llvm::function_ref<Scalar(unsigned lane, unsigned element)>;

Transfer transferOf(Machine& machine, const Instruction& instruction, Kind kind, unsigned size,
                    Addressing addressing, unsigned element) {
  Register addresses;
  for (const unsigned lane : EachLane{machine.lanes.mask})
    addresses.set(lane, addressing(lane, element));
  return {machine,
          *instruction.form,
          {kind, instruction.form->space, size, addresses, instruction.offset, machine.lanes.mask}};
}

/// Moves elements of `size` bytes, `perRegister` of them in each register, from the low bits up.
void moveElements(Machine& machine, const Instruction& instruction, llvm::ArrayRef<Slot> registers,
                  unsigned size, unsigned perRegister, Addressing addressing) {
  requireWholeWarp(machine);
  const bool loads = instruction.resultCount > 0;
  std::vector<Register> loaded(loads ? registers.size() : 0);
  Register& part = machine.scratch;
  for (unsigned element = 0; element < registers.size() * perRegister; ++element) {
    const unsigned index = element / perRegister;
    const unsigned shift = element % perRegister * size * 8;
    Transfer transfer = transferOf(machine, instruction, loads ? Kind::Read : Kind::Write, size,
                                   addressing, element);
    if (loads)
      transfer.read(0, size, part);
    for (const unsigned lane : EachLane{machine.lanes.mask}) {
      const Scalar whole = loads ? loaded[index].at(lane) : machine.at(registers[index]).at(lane);
      if (loads)
        loaded[index].set(lane, whole.joined(part.at(lane), shift));
      else
        part.set(lane, whole.part(shift, 8 * size));
    }
    if (!loads)
      transfer.write(0, size, part);
  }
  for (auto [slot, value] : llvm::zip(registers, loaded))
    machine.assign(slot, value);
}

/// False where the row that one of the lanes names does not start at a multiple of 16 bytes.
bool checkRows(Machine& machine, LaneMask lanes, auto rowOf) {
  const LaneMask misaligned =
      lanes & machine.lanes.mask & lanesWhere([&](unsigned lane) { return rowOf(lane) % 16 != 0; });
  if (misaligned != 0)
    machine.complain(FindingKind::Misaligned, firstLane(misaligned),
                     "names a matrix row whose address is no multiple of 16");
  return misaligned == 0;
}

/// Lanes 8n to 8n + 7 give the addresses of the rows of matrix n, which has 8 by 8 halves.
const Instruction* moveMatrices(Machine& machine, const Instruction& instruction) {
  constexpr unsigned side = 8;
  constexpr unsigned size = 2;
  const Register& rows = machine.at(instruction.operand(0));
  const llvm::ArrayRef<Slot> registers =
      instruction.resultCount > 0 ? instruction.results() : instruction.operands().drop_front();
  if (registers.size() * side > warpSize)
    machine.stop(End::Unsupported, "more than four matrices in one instruction");
  const LaneMask naming = lowBits(registers.size() * side);
  if (!checkRows(machine, naming,
                 [&](unsigned lane) { return rows.values[lane] + instruction.offset; }))
    machine.faultUnlessChecked(fault::misalignedAddress);
  moveElements(machine, instruction, registers, size, 2, [&](unsigned lane, unsigned element) {
    Cell cell{lane / 4, lane % 4 * 2 + element % 2};
    if (instruction.form->transposed)
      std::swap(cell.row, cell.column);
    Scalar address = rows.at(element / 2 * side + cell.row);
    address.value += cell.column * size;
    return address;
  });
  return &instruction + 1;
}

const Instruction* moveFragment(Machine& machine, const Instruction& instruction) {
  const Form& form = *instruction.form;
  const Fragment& fragment = *form.fragment;
  const bool loads = instruction.resultCount > 0;
  const llvm::ArrayRef<Slot> others = instruction.operands().drop_front();
  const llvm::ArrayRef<Slot> registers =
      loads ? instruction.results() : others.take_front(fragment.registers());
  const bool hasStride = others.size() > (loads ? 0 : registers.size());
  const unsigned size = fragment.elementBits() / 8;
  const Register& start = machine.at(instruction.operand(0));
  const auto strideOf = [&](unsigned lane) {
    return hasStride ? machine.at(others.back()).at(lane)
                     : Scalar{form.transposed ? fragment.rows() : fragment.columns()};
  };
  if (const LaneMask apart = machine.lanes.mask & lanesWhere([&](unsigned lane) {
                               return start.values[lane] != start.values[0] ||
                                      strideOf(lane).value != strideOf(0).value;
                             });
      apart != 0)
    machine.complain(
        FindingKind::Assumption, firstLane(apart),
        "names another matrix or stride than lane 0, though a warp must agree on both");
  // The first row, and by the stride all others.
  checkRows(machine, allLanes, [&](unsigned lane) {
    return (start.values[lane] + instruction.offset) |
           (hasStride ? strideOf(lane).value * size : 0);
  });
  llvm::SmallVector<std::array<Cell, warpSize>, 16> cells;
  while (cells.size() < fragment.elements())
    cells.push_back(fragment.cellsOf(cells.size()));
  moveElements(machine, instruction, registers, size, fragment.elementsPerRegister(),
               [&](unsigned lane, unsigned element) {
                 Cell cell = cells[element % cells.size()][lane];
                 if (form.transposed)
                   std::swap(cell.row, cell.column);
                 const Scalar stride = strideOf(lane);
                 Scalar address = start.at(lane);
                 address.value += (cell.row * stride.value + cell.column) * size;
                 address.tags |= marksOfBits(stride.tags);
                 return address;
               });
  return &instruction + 1;
}

} // namespace

void addMatrixAccesses(Handlers& handlers) {
  handlers[Opcode::LoadMatrix] = handlers[Opcode::StoreMatrix] = moveMatrices;
  handlers[Opcode::LoadFragment] = handlers[Opcode::StoreFragment] = moveFragment;
}

} // namespace cureduce::emulator
