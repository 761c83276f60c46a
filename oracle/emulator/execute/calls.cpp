// Calls, returns and exits.
#include "oracle/emulator/async/waiting.h"
#include "oracle/emulator/checks/neighbours.h"
#include "oracle/emulator/checks/possible_writes.h"
#include "oracle/emulator/code/addresses.h"
#include "oracle/emulator/execute/barriers.h"
#include "oracle/emulator/execute/collectives.h"
#include "oracle/emulator/execute/handlers.h"
#include "oracle/emulator/execute/runtime.h"
#include "oracle/emulator/machine/paths.h"
#include "support/limits.h"

namespace cureduce::emulator {
namespace {

const Function& functionAt(Machine& machine, std::uint64_t address) {
  const std::uint32_t index = functionIndex(address);
  if (index != 0 && index < machine.code.functions.size() && address == functionAddress(index))
    return machine.code.functions[index];
  machine.complain(FindingKind::OutOfBounds, firstLane(machine.lanes.mask),
                   "calls the address {:#x}, where no function is", address);
  machine.stop(End::Fault, fault::invalidProgramCounter);
}

/// Lanes that call another function than the first lane does come back to the call later.
Tags keepLanesWithOneCallee(Machine& machine, const Instruction& instruction) {
  const Register& callee = machine.at(instruction.operand(0));
  const std::uint64_t first = callee.values[firstLane(machine.lanes.mask)];
  const LaneMask alike =
      machine.lanes.mask & lanesWhere([&](unsigned lane) { return callee.values[lane] == first; });
  if (alike != machine.lanes.mask)
    park(*machine.warp, {machine.frame, &instruction, machine.lanes.mask & ~alike});
  machine.enter(*machine.frame, alike);
  if (!machine.options.check)
    return Tags{};
  const Tags marks = machine.marksOfDeciding(callee, "calls through a pointer");
  if (any(marks))
    markPossibleWrites(machine, machine.frame->function->indexOf(instruction), marks);
  return marks;
}

void passArguments(Machine& machine, const Call& call, Frame& callee) {
  const std::vector<FrameRange>& parameters = callee.function->parameters;
  if (call.arguments.size() < parameters.size())
    machine.complain(FindingKind::Assumption, firstLane(machine.lanes.mask),
                     "passes {} arguments to a function with {} parameters", call.arguments.size(),
                     parameters.size());
  for (const auto [argument, parameter] : llvm::zip(call.arguments, parameters))
    for (std::uint32_t at = 0; at < std::min(argument.size, parameter.size); at += wordSize)
      callee.wordAt(parameter.offset + at) = machine.frame->wordAt(argument.offset + at);
}

/// Goes on with the running lanes, unless others of the warp may come first.
const Instruction* goOn(Machine& machine, Frame& frame, const Instruction* next) {
  if (!machine.warp->paths.empty()) {
    park(*machine.warp, {&frame, next, machine.lanes.mask});
    return resume(machine);
  }
  machine.enter(frame, machine.lanes.mask);
  machine.rival = std::to_address(frame.function->code.end());
  return next;
}

const Instruction* call(Machine& machine, const Instruction& instruction) {
  const Slot pointer = instruction.operand(0);
  const Tags marks = isConstant(pointer) ? Tags{} : keepLanesWithOneCallee(machine, instruction);
  const Function& function =
      functionAt(machine, machine.at(pointer).values[firstLane(machine.lanes.mask)]);
  Frame& caller = *machine.frame;
  const Call& call = caller.function->calls[instruction.detail];
  if (function.code.empty()) {
    callRuntime(machine, function.name, call);
    return goOn(machine, caller, &instruction + 1);
  }
  Frame& callee = machine.newFrame(function);
  callee.start(machine.lanes.mask, &caller, &instruction);
  if (callee.depth > limits::callDepth.most)
    machine.stop(End::Unsupported, "a call that is " + limits::callDepth.passed());
  if (callee.base + callee.size() > limits::stackBytes.most)
    machine.stop(End::Unsupported, "a call that is " + limits::stackBytes.passed());
  callee.control = callee.inherited |= marks;
  passArguments(machine, call, callee);
  for (Observer* observer : machine.listeners.ofCalls)
    observer->onCall(machine, function.name);
  return goOn(machine, callee, function.code.data());
}

void leave(Machine& machine, Frame& frame) {
  frame.lanes &= ~machine.lanes.mask;
  if (frame.lanes == 0)
    machine.frames.release(frame);
}

const Instruction* exitThreads(Machine& machine, const Instruction& instruction) {
  machine.countSteps(instruction);
  const LaneMask lanes = machine.lanes.mask;
  for (Frame* frame = machine.frame; frame != nullptr; frame = frame->caller)
    leave(machine, *frame);
  machine.warp->live &= ~lanes;
  machine.block->liveThreads -= std::popcount(lanes);
  // Nobody waits for a thread that has exited.
  if (!machine.warp->paths.empty())
    settleCollectives(machine);
  settleBarriers(machine);
  if (!machine.hasOnlyThreads) {
    noteExit(machine);
    settleClusterBarrier(machine);
  }
  return resume(machine);
}

const Instruction* returnToCaller(Machine& machine, const Instruction& instruction) {
  Frame& callee = *machine.frame;
  if (callee.caller == nullptr)
    return exitThreads(machine, instruction);
  machine.countSteps(instruction);
  for (Observer* observer : machine.listeners.ofCalls)
    observer->onReturn(machine);
  Frame& caller = *callee.caller;
  const FrameRange to = caller.function->calls[callee.call->detail].result;
  const FrameRange from = callee.function->result;
  for (std::uint32_t at = 0; at < std::min(to.size, from.size); at += wordSize)
    caller.wordAt(to.offset + at).take(callee.wordAt(from.offset + at), machine.lanes);
  leave(machine, callee);
  return goOn(machine, caller, callee.call + 1);
}

} // namespace

void addCalls(Handlers& handlers) {
  handlers[Opcode::Call] = call;
  handlers[Opcode::Return] = returnToCaller;
  handlers[Opcode::Exit] = exitThreads;
}

} // namespace cureduce::emulator
