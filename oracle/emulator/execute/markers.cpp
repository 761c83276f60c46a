// The `cureduce.` pseudo-instructions, which oracle/emulator/observer.h describes.
#include "oracle/emulator/bounds/bounds.h"
#include "oracle/emulator/checks/pending_sums.h"
#include "oracle/emulator/execute/handlers.h"
#include "oracle/emulator/machine/extent.h"

namespace cureduce::emulator {
namespace {

const Instruction* startLifetime(Machine& machine, const Instruction& instruction) {
  Frame& frame = *machine.frame;
  LocalState& state = frame.locals[instruction.detail];
  state.live |= machine.lanes.mask;
  state.constant &= ~machine.lanes.mask;
  if (machine.options.check)
    frame.makeUnset(frame.function->locals[instruction.detail].range, machine.lanes);
  return &instruction + 1;
}

const Instruction* endLifetime(Machine& machine, const Instruction& instruction) {
  if (machine.options.check)
    machine.frame->locals[instruction.detail].live &= ~machine.lanes.mask;
  return &instruction + 1;
}

const Instruction* makeConst(Machine& machine, const Instruction& instruction) {
  const Extent extent =
      extentOf(machine, machine.at(instruction.operand(0)).values[firstLane(machine.lanes.mask)]);
  if (extent.object != nullptr)
    extent.object->constant = true;
  else if (extent.local)
    extent.frame->locals[*extent.local].constant |= machine.lanes.mask;
  return &instruction + 1;
}

/// Some that another legal run may change in an inexact float: the last, and the sign of a NaN.
std::uint64_t openBitsOf(std::uint64_t value) {
  return std::isnan(std::bit_cast<float>(static_cast<std::uint32_t>(value))) ? 0x80000001 : 1;
}

const Instruction* addMarks(Machine& machine, const Instruction& instruction) {
  machine.scratch = machine.at(instruction.operand(0));
  const Lanes& marks = machine.at(instruction.operand(1)).values;
  for (unsigned lane = 0; lane < warpSize; ++lane)
    machine.scratch.tags[lane] |= marks[lane] & tag::marks;
  if (machine.options.perturbation % 2 != 0)
    for (auto [value, own] : llvm::zip(machine.scratch.values, marks))
      value ^= (own & Inexact) != 0 ? openBitsOf(value) : 0;
  machine.assign(instruction.slots[0], machine.scratch);
  return &instruction + 1;
}

const Instruction* seal(Machine& machine, const Instruction& instruction) {
  Frame& frame = *machine.frame;
  frame.sealed = true;
  for (const FrameRange parameter : frame.function->parameters)
    for (Tags& tags : frame.wordAt(parameter.offset).tags)
      tags &= std::uint8_t(~(tag::bounded | tag::product));
  return &instruction + 1;
}

const Instruction* boundCall(Machine& machine, const Instruction& instruction) {
  Register& result = machine.scratch;
  result = machine.at(instruction.operand(0));
  if (machine.followsTags()) {
    llvm::SmallVector<const Register*, 4> arguments;
    for (const Slot slot : instruction.operands().drop_front())
      result.tags |= arguments.emplace_back(&machine.at(slot))->tags & tag::marks;
    result.tags &= std::uint8_t(~tag::bounded);
    boundFunction(machine, *instruction.form, arguments, result);
  }
  machine.assign(instruction.slots[0], result);
  return &instruction + 1;
}

const Instruction* mayHold(Machine& machine, const Instruction& instruction) {
  Register& result = machine.scratch;
  result = machine.at(instruction.operand(0));
  for (const unsigned lane : EachLane{lanesWith(result.tags, Inexact)})
    result.values[lane] = 1;
  result.tags &= std::uint8_t(~Inexact);
  machine.assign(instruction.slots[0], result);
  return &instruction + 1;
}

const Instruction* expectSet(Machine& machine, const Instruction& instruction) {
  const Register& value = machine.at(instruction.operand(0));
  const std::uint64_t all = lowBits(instruction.offset);
  for (const unsigned lane : EachLane{lanesWith(value.tags, tag::unset) & machine.lanes.mask})
    if (machine.options.check && (value.unset[lane] & all) == all) {
      machine.reportBlindSpot({FindingKind::Uninitialized, machine.location(),
                               fmt::format("the asm reads `{}`, which nothing has set",
                                           machine.frame->function->texts[instruction.detail])});
      break;
    }
  return &instruction + 1;
}

const Instruction* requireSet(Machine& machine, const Instruction& instruction) {
  const Register& value = machine.at(instruction.operand(0));
  if (const LaneMask unset = lanesWith(value.tags, tag::unset) & machine.lanes.mask; unset != 0)
    machine.complainOfUnset(unset, machine.frame->function->texts[instruction.detail]);
  return &instruction + 1;
}

[[gnu::noinline]] void tellObservers(Machine& machine, const Instruction& instruction,
                                     LaneMask lanes, Lanes* answer) {
  const auto observers = machine.listeners.ofMarkers.find(instruction.form);
  if (observers == machine.listeners.ofMarkers.end())
    return;
  llvm::SmallVector<MarkerOperand, 6> operands;
  for (const Slot slot : instruction.operands().drop_back(instruction.endsWithPredicate)) {
    const Register& value = machine.at(slot);
    MarkerOperand& operand = operands.emplace_back(
        MarkerOperand{&value.values, lanesWith(value.tags, tag::unset) & ~pendingLanesOf(value)});
    const Tags marks = (value.tags & tag::marks) |
                       (spread(operand.undefined) & std::uint8_t{Undefined}) |
                       (spread(lanesWith(value.tags, tag::pointer)) & std::uint8_t{Address});
    std::memcpy(operand.marks.data(), &marks, sizeof marks);
    for (const unsigned lane : EachLane{lanesWith(value.tags, tag::bounded) & lanes})
      operand.marks[lane] |= value.at(lane).marks() & Inexact;
  }
  const LaneMask running = machine.lanes.mask;
  machine.enter(*machine.frame, lanes);
  for (Observer* observer : observers->second)
    observer->onMarker(machine, {instruction.form->markerName(), operands,
                                 machine.frame->function->texts[instruction.detail], answer});
  machine.enter(*machine.frame, running);
}

[[gnu::noinline]] void askObservers(Machine& machine, const Instruction& instruction) {
  Register answer;
  tellObservers(machine, instruction, machine.lanes.mask, &answer.values);
  machine.assign(instruction.slots[0], answer);
}

const Instruction* notify(Machine& machine, const Instruction& instruction) {
  if (instruction.resultCount != 0)
    askObservers(machine, instruction);
  else if (const LaneMask lanes = machine.lanesThatRun(instruction); lanes != 0)
    tellObservers(machine, instruction, lanes, nullptr);
  return &instruction + 1;
}

} // namespace

void addMarkers(Handlers& handlers) {
  handlers[Opcode::StartLifetime] = startLifetime;
  handlers[Opcode::EndLifetime] = endLifetime;
  handlers[Opcode::MakeConst] = makeConst;
  handlers[Opcode::AddMarks] = addMarks;
  handlers[Opcode::Seal] = seal;
  handlers[Opcode::BoundCall] = boundCall;
  handlers[Opcode::MayHold] = mayHold;
  handlers[Opcode::ExpectSet] = expectSet;
  handlers[Opcode::RequireSet] = requireSet;
  handlers[Opcode::Notify] = notify;
}

} // namespace cureduce::emulator
