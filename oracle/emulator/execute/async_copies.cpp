// `cp.async`. With checks, the bytes are copied at once, and the copy owns its source and its
// destination until the wait. Without, they arrive as late as they may, so that an early read
// shows.
#include "oracle/emulator/async/waiting.h"
#include "oracle/emulator/checks/loans.h"
#include "oracle/emulator/execute/handlers.h"
#include "oracle/emulator/execute/transfer.h"

namespace cureduce::emulator {
namespace {

using Kind = Access::Kind;

constexpr unsigned pieceSize = 4;
constexpr std::size_t maxPendingCopies = 1 << 12;

/// The number of bytes that each lane reads; zeros follow them.
Lanes sourceSizes(Machine& machine, const Instruction& instruction, std::uint64_t whole) {
  Lanes sizes = machine.at(instruction.slots.back()).values;
  for (const unsigned lane : EachLane{machine.lanes.mask}) {
    std::uint64_t& size = sizes[lane];
    if (instruction.endsWithPredicate)
      size = size != 0 ? 0 : whole;
    if (size > whole)
      machine.complain(FindingKind::OutOfBounds, lane,
                       "gives a source size of {} bytes to an asynchronous copy of {}", size,
                       whole);
    size = std::min(size, whole);
  }
  return sizes;
}

/// Lanes that read a part of the bytes read them one by one.
void readSource(Machine& machine, const Instruction& instruction, PendingCopy& copy) {
  const Register& source = machine.at(instruction.operand(1));
  const unsigned size = copy.pieces.size() * pieceSize;
  const Lanes sizes = sourceSizes(machine, instruction, size);
  const LaneMask whole =
      machine.lanes.mask & lanesWhere([&](unsigned lane) { return sizes[lane] == size; });
  Transfer transfer(machine, *instruction.form,
                    {Kind::Read, Space::Global, size, source, 0, whole});
  for (auto [index, piece] : llvm::enumerate(copy.pieces)) {
    transfer.read(index * pieceSize, pieceSize, machine.scratch);
    piece.take(machine.scratch, Selection(whole));
  }
  transfer.lend(Kind::Read, size, copy.loans);
  for (unsigned byte = 0; byte < size && whole != machine.lanes.mask; ++byte) {
    const LaneMask lanes =
        machine.lanes.mask & ~whole & lanesWhere([&](unsigned lane) { return sizes[lane] > byte; });
    Transfer ofByte(machine, *instruction.form,
                    {Kind::Read, Space::Global, 1, source, byte, lanes});
    ofByte.read(0, 1, machine.scratch);
    ofByte.lend(Kind::Read, 1, copy.loans);
    Register& data = copy.pieces[byte / pieceSize];
    for (const unsigned lane : EachLane{lanes})
      data.set(lane, data.at(lane).joined(machine.scratch.at(lane), byte % pieceSize * 8));
  }
}

void deliver(Machine& machine, const Form& form, PendingCopy& copy, LaneMask lanes) {
  const unsigned size = copy.pieces.size() * pieceSize;
  Transfer transfer(machine, form, {Kind::Write, Space::Shared, size, copy.destination, 0, lanes});
  for (const auto [index, piece] : llvm::enumerate(copy.pieces))
    transfer.write(index * pieceSize, pieceSize, piece);
  transfer.lend(Kind::Write, size, copy.loans);
}

const Instruction* startCopy(Machine& machine, const Instruction& instruction) {
  const std::uint64_t size = machine.at(instruction.operand(2)).values[0];
  std::vector<PendingCopy>& copies = machine.warp->copies;
  if ((size != 4 && size != 8 && size != 16) || copies.size() > maxPendingCopies)
    machine.stop(End::Unsupported, "`cp.async` of an odd size, or too many without a wait");
  PendingCopy& copy = copies.emplace_back();
  copy.lanes = machine.lanes.mask;
  copy.pieces.resize(size / pieceSize);
  copy.destination = machine.at(instruction.operand(0));
  for (std::uint64_t& address : copy.destination.values)
    address += instruction.offset;
  readSource(machine, instruction, copy);
  if (machine.options.check)
    deliver(machine, *instruction.form, copy, copy.lanes);
  return &instruction + 1;
}

const Instruction* commitCopies(Machine& machine, const Instruction& instruction) {
  for (PendingCopy& copy : machine.warp->copies)
    for (const unsigned lane : EachLane{machine.lanes.mask})
      ++copy.age[lane];
  return &instruction + 1;
}

} // namespace

void endCopies(Machine& machine, LaneMask lanes, std::uint64_t dueAge) {
  for (PendingCopy& copy : machine.warp->copies) {
    const LaneMask due =
        copy.lanes & lanes & lanesWhere([&](unsigned lane) { return copy.age[lane] >= dueAge; });
    if (!machine.options.check)
      deliver(machine, *machine.current->form, copy, due);
    for (const Loan& loan : copy.loans)
      endLoan(machine, loan, due);
    copy.lanes &= ~due;
  }
  std::erase_if(machine.warp->copies, [](const PendingCopy& copy) { return copy.lanes == 0; });
}

namespace {

const Instruction* awaitCopies(Machine& machine, const Instruction& instruction) {
  endCopies(machine, machine.lanes.mask,
            instruction.slots.empty() ? 0 : machine.at(instruction.slots[0]).values[0] + 1);
  return &instruction + 1;
}

} // namespace

void addAsyncCopies(Handlers& handlers) {
  handlers[Opcode::CopyAsync] = startCopy;
  handlers[Opcode::CommitCopies] = commitCopies;
  handlers[Opcode::AwaitCopies] = awaitCopies;
}

} // namespace cureduce::emulator
