#include "oracle/emulator/execute/runtime.h"

#include "oracle/emulator/execute/printing.h"
#include "oracle/emulator/machine/extent.h"

#include <llvm/Demangle/Demangle.h>

namespace cureduce::emulator {
namespace {

/// One lane's call.
struct Caller {
  Machine& machine;
  const Call& call;
  unsigned lane;

  Scalar argument(unsigned index) const {
    const FrameRange range = call.arguments[index];
    return machine.frame->read(lane, range.offset, std::min(range.size, wordSize));
  }
};

Scalar printFormatted(const Caller& caller) {
  return {print(caller.machine, caller.lane, caller.argument(0), caller.argument(1))};
}

Scalar failAssertion(const Caller& caller) {
  caller.machine.complain(FindingKind::Assertion, caller.lane, "fails the assertion `{}`",
                          readText(caller.machine, caller.lane, caller.argument(0).value));
  caller.machine.stop(End::Fault, fault::assertion);
}

Scalar allocate(const Caller& caller) {
  ++caller.machine.memory.digest;
  return {caller.machine.memory.allocate(caller.argument(0).value).address, tag::pointer};
}

Scalar release(const Caller& caller) {
  const std::uint64_t address = caller.argument(0).value;
  Object* object = extentOf(caller.machine, address).object;
  if (object != nullptr && object->onHeap && object->address == address) {
    caller.machine.memory.release(*object);
  } else if (address != 0) {
    caller.machine.complain(FindingKind::OutOfBounds, caller.lane,
                            "frees what is no live block from `malloc`");
    caller.machine.faultUnlessChecked(fault::trap);
  }
  return {};
}

struct RuntimeFunction {
  std::string_view name;
  unsigned arguments;
  Scalar (*run)(const Caller&);
};

constexpr RuntimeFunction runtimeFunctions[] = {
    {printFunction, 2, printFormatted},
    {"__assertfail", 1, failAssertion},
    {"malloc", 1, allocate},
    {"free", 1, release},
};

} // namespace

void callRuntime(Machine& machine, std::string_view name, const Call& call) {
  const auto* function = std::ranges::find(runtimeFunctions, name, &RuntimeFunction::name);
  if (function == std::end(runtimeFunctions) || call.arguments.size() < function->arguments)
    machine.stop(End::Unsupported, fmt::format("a call of `{}`, which the module does not define",
                                               llvm::demangle(name)));
  for (const unsigned lane : EachLane{machine.lanes.mask}) {
    Scalar result = function->run({machine, call, lane});
    result.tags |= machine.frame->control[lane];
    if (call.result.size > 0)
      machine.frame->write(lane, call.result.offset, std::min(call.result.size, wordSize), result);
  }
}

} // namespace cureduce::emulator
