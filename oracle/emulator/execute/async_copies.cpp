// `cp.async`. The bytes arrive as late as they may, and are unset until then, so that a missing
// wait shows.
#include "oracle/emulator/execute/handlers.h"
#include "oracle/emulator/execute/transfer.h"

namespace cureduce::emulator {
namespace {

using Kind = Access::Kind;

constexpr unsigned pieceSize = 4;
constexpr std::size_t maxPendingPieces = 1 << 14;

/// The number of bytes that each lane reads; zeros follow them.
Lanes sourceSizes(const Machine& machine, const Instruction& instruction) {
  Lanes sizes = machine.at(instruction.slots.back()).values;
  const std::uint64_t whole = machine.at(instruction.operand(2)).values[0];
  for (std::uint64_t& size : sizes)
    size = instruction.endsWithPredicate ? (size != 0 ? 0 : whole) : std::min(size, whole);
  return sizes;
}

/// Lanes that read a part of the bytes read them one by one.
void readSource(Machine& machine, const Instruction& instruction, std::span<PendingCopy> pieces) {
  const Register& source = machine.at(instruction.operand(1));
  const Lanes sizes = sourceSizes(machine, instruction);
  const unsigned size = pieces.size() * pieceSize;
  const LaneMask whole =
      machine.lanes.mask & lanesWhere([&](unsigned lane) { return sizes[lane] == size; });
  Transfer transfer(machine, *instruction.form,
                    {Kind::Read, Space::Global, size, source, 0, whole});
  for (auto [index, piece] : llvm::enumerate(pieces)) {
    transfer.read(index * pieceSize, pieceSize, machine.scratch);
    piece.data.take(machine.scratch, Selection(whole));
  }
  for (unsigned byte = 0; byte < size && whole != machine.lanes.mask; ++byte) {
    const LaneMask lanes =
        machine.lanes.mask & ~whole & lanesWhere([&](unsigned lane) { return sizes[lane] > byte; });
    Transfer(machine, *instruction.form, {Kind::Read, Space::Global, 1, source, byte, lanes})
        .read(0, 1, machine.scratch);
    Register& data = pieces[byte / pieceSize].data;
    for (const unsigned lane : EachLane{lanes})
      data.set(lane, data.at(lane).joined(machine.scratch.at(lane), byte % pieceSize * 8));
  }
}

const Instruction* startCopy(Machine& machine, const Instruction& instruction) {
  const std::uint64_t size = machine.at(instruction.operand(2)).values[0];
  std::vector<PendingCopy>& copies = machine.warp->copies;
  if ((size != 4 && size != 8 && size != 16) || copies.size() > maxPendingPieces)
    machine.stop(End::Unsupported, "`cp.async` of an odd size, or too many without a wait");
  copies.resize(copies.size() + size / pieceSize);
  const std::span<PendingCopy> pieces = std::span(copies).last(size / pieceSize);
  readSource(machine, instruction, pieces);
  const Register& destination = machine.at(instruction.operand(0));
  Transfer transfer(machine, *instruction.form,
                    {Kind::Write, Space::Shared, unsigned(size), destination, instruction.offset,
                     machine.lanes.mask});
  Register unset{.tags = everyLane(tag::unset)};
  unset.unset.fill(lowBits(8 * pieceSize));
  for (auto [index, piece] : llvm::enumerate(pieces)) {
    transfer.write(index * pieceSize, pieceSize, unset);
    piece.lanes = machine.lanes.mask;
    piece.destination = destination;
    for (std::uint64_t& address : piece.destination.values)
      address += instruction.offset + index * pieceSize;
  }
  return &instruction + 1;
}

const Instruction* commitCopies(Machine& machine, const Instruction& instruction) {
  for (PendingCopy& piece : machine.warp->copies)
    for (const unsigned lane : EachLane{machine.lanes.mask})
      ++piece.age[lane];
  return &instruction + 1;
}

const Instruction* awaitCopies(Machine& machine, const Instruction& instruction) {
  const std::uint64_t dueAge =
      instruction.slots.empty() ? 0 : machine.at(instruction.slots[0]).values[0] + 1;
  for (PendingCopy& piece : machine.warp->copies) {
    const LaneMask due = piece.lanes & machine.lanes.mask &
                         lanesWhere([&](unsigned lane) { return piece.age[lane] >= dueAge; });
    Transfer(machine, *instruction.form,
             {Kind::Write, Space::Shared, pieceSize, piece.destination, 0, due})
        .write(0, pieceSize, piece.data);
    piece.lanes &= ~due;
  }
  std::erase_if(machine.warp->copies, [](const PendingCopy& piece) { return piece.lanes == 0; });
  return &instruction + 1;
}

} // namespace

void addAsyncCopies(Handlers& handlers) {
  handlers[Opcode::CopyAsync] = startCopy;
  handlers[Opcode::CommitCopies] = commitCopies;
  handlers[Opcode::AwaitCopies] = awaitCopies;
}

} // namespace cureduce::emulator
