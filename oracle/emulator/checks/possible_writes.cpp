#include "oracle/emulator/checks/possible_writes.h"

#include "oracle/emulator/code/addresses.h"

#include <llvm/ADT/Sequence.h>

namespace cureduce::emulator {
namespace {

/// Past these, every object is marked.
constexpr unsigned maxInstructions = 50'000;
constexpr unsigned maxDepth = 32;

std::uint8_t inAnyLane(Tags tags) { return __builtin_reduce_or(tags); }

/// What a value could point to.
struct Guess {
  enum class Kind { Number, Pointer, CalleesLocal, Unknown };

  Kind kind = Kind::Number;
  std::uint64_t address = 0;
  /// Whether it is this very address, and not just one in the same object.
  bool exact = false;
};
Guess either(Guess first, Guess second) {
  if (first.kind == Guess::Kind::Number || second.kind == Guess::Kind::Number)
    return first.kind == Guess::Kind::Number ? second : first;
  if (first.kind != second.kind || windowOf(first.address) != windowOf(second.address))
    return {Guess::Kind::Unknown};
  return {first.kind, first.address,
          first.exact && second.exact && first.address == second.address};
}

/// Of a pointer and an index, the pointer.
Guess sum(Guess first, Guess second) {
  const auto isPointer = [](Guess guess) {
    return guess.kind == Guess::Kind::Pointer || guess.kind == Guess::Kind::CalleesLocal;
  };
  if (isPointer(first) == isPointer(second))
    return {first.kind == Guess::Kind::Number && second.kind == Guess::Kind::Number
                ? Guess::Kind::Number
                : Guess::Kind::Unknown};
  return isPointer(first) ? Guess{first.kind, first.address} : Guess{second.kind, second.address};
}

/// The running frame, or a call that it could make.
struct Activation {
  Activation(const Function& function, const Frame* frame, unsigned depth)
      : function(function), frame(frame), depth(depth) {}

  const Function& function;
  /// Null for such a call.
  const Frame* frame;
  unsigned depth;
  llvm::SmallDenseMap<Slot, Guess, 16> registers;
  /// By offset.
  llvm::SmallDenseMap<std::uint32_t, Guess, 8> places;
};

/// Follows pointers through the instructions in the order of their text, whatever their branches.
class Walk {
public:
  Walk(Machine& machine, Tags marks)
      : machine_(machine), marks_(marks), lanes_(lanesWith(marks, tag::marks)) {}

  void run(llvm::ArrayRef<std::uint32_t> instructions) {
    Activation activation(*machine_.frame->function, machine_.frame, 0);
    walk(activation, instructions);
    if (lost_)
      doubtEverything();
  }

private:
  /// Twice, as a loop carries values from its end to its start.
  void walk(Activation& activation, const auto& instructions) {
    for (unsigned round = 0; round < 2; ++round)
      for (const std::uint32_t index : instructions) {
        lost_ |= ++visited_ > maxInstructions;
        if (lost_)
          return;
        step(activation, activation.function.code[index]);
      }
  }

  /// Of a value that the lanes hold now.
  Guess observe(auto scalarIn) const {
    const Scalar first = scalarIn(firstLane(lanes_));
    Guess guess{Guess::Kind::Number, first.value};
    for (const unsigned lane : EachLane{lanes_})
      if (const Scalar scalar = scalarIn(lane); scalar.tags & tag::pointer)
        guess = either(guess, {Guess::Kind::Pointer, asUsedBy(lane, scalar.value), true});
    return guess;
  }

  Guess valueOf(const Activation& activation, Slot slot) const {
    if (const auto known = activation.registers.find(slot); known != activation.registers.end())
      return known->second;
    if (!isConstant(slot) && activation.frame == nullptr)
      return {};
    return observe([&](unsigned lane) { return machine_.at(slot).at(lane); });
  }

  Guess valueAt(const Activation& activation, std::uint32_t offset, unsigned size) const {
    if (const auto known = activation.places.find(offset); known != activation.places.end())
      return known->second;
    if (activation.frame == nullptr)
      return {};
    return observe([&](unsigned lane) { return activation.frame->read(lane, offset, size); });
  }

  void step(Activation& activation, const Instruction& instruction) {
    if (instruction.opcode == Opcode::Call)
      call(activation, instruction);
    if (instruction.opcode == Opcode::StoreFrame) {
      const Guess stored = valueOf(activation, instruction.operand(0));
      // The places of arguments serve one call after another.
      const bool isArgument = instruction.form->spelling.starts_with("st.param");
      const Guess before = valueAt(activation, instruction.offset, instruction.form->type.size());
      const bool keeps = !isArgument || instruction.offset < activation.function.result.end();
      activation.places[instruction.offset] = keeps ? either(before, stored) : stored;
    }
    if (writesThroughAddress(instruction.opcode))
      write(valueOf(activation, instruction.operand(0)));
    if (writesAnywhere(instruction.opcode))
      write({Guess::Kind::Unknown});
    for (const Slot result : instruction.results()) {
      const Guess guess = resultOf(activation, instruction);
      const Guess kept =
          result >= activation.function.firstVariable ? valueOf(activation, result) : Guess{};
      activation.registers[result] = either(kept, guess);
    }
  }

  Guess resultOf(const Activation& activation, const Instruction& instruction) const {
    const auto operand = [&](unsigned index) {
      return valueOf(activation, instruction.operand(index));
    };
    switch (instruction.opcode) {
    case Opcode::FrameAddress:
    case Opcode::DeclareLocal:
      return activation.frame == nullptr
                 ? Guess{Guess::Kind::CalleesLocal}
                 : Guess{Guess::Kind::Pointer, activation.frame->addressFrom(instruction), true};
    case Opcode::LoadFrame:
      return valueAt(activation, instruction.offset, instruction.form->type.size());
    case Opcode::Load:
      return load(operand(0), instruction);
    case Opcode::AddMarks:
      return operand(0);
    case Opcode::BoundCall:
    case Opcode::MayHold:
      return {};
    default:
      return computes(instruction.opcode) ? compute(instruction, operand)
                                          : Guess{Guess::Kind::Unknown};
    }
  }

  static Guess compute(const Instruction& instruction, auto operand) {
    switch (instruction.form->role) {
    case Role::Copy:
      return instruction.operands().size() == 1 ? operand(0) : sum(operand(0), operand(1));
    case Role::Select:
      return either(operand(0), operand(1));
    case Role::Add:
      if (const Guess base = operand(0); base.exact && isConstant(instruction.operand(1)))
        return {base.kind, base.address + operand(1).address, true};
      return sum(operand(0), operand(1));
    case Role::MultiplyAdd:
      return sum(operand(2), {});
    case Role::Subtract:
    case Role::And:
    case Role::SetBits:
      return sum(operand(0), operand(1));
    default:
      return {};
    }
  }

  Guess load(Guess pointer, const Instruction& instruction) const {
    constexpr unsigned size = sizeof(std::uint64_t);
    if (instruction.form->type.size() < size)
      return {};
    const std::uint64_t address = asGeneric(pointer.address) + instruction.offset;
    const Extent extent = extentOf(machine_, address);
    if (!pointer.exact || instruction.resultCount != 1 ||
        !extent.holds(firstLane(lanes_), address, size))
      return {Guess::Kind::Unknown};
    return observe([&](unsigned lane) { return extent.read(lane, address, size); });
  }

  void call(Activation& caller, const Instruction& instruction) {
    const Function* function = machine_.flow.calleeOf(instruction);
    const Call& call = caller.function.calls[instruction.detail];
    lost_ |= function == nullptr || caller.depth == maxDepth;
    if (lost_)
      return;
    doubtPrintingBy(*function);
    Activation callee(*function, nullptr, caller.depth + 1);
    for (const auto [argument, parameter] : llvm::zip(call.arguments, function->parameters))
      for (std::uint32_t at = 0; at < argument.size; at += wordSize)
        callee.places[parameter.offset + at] = valueAt(caller, argument.offset + at, wordSize);
    const bool walks = machine_.flow.writesMemory(instruction);
    if (walks)
      walk(callee, llvm::seq<std::uint32_t>(function->code.size()));
    for (std::uint32_t at = 0; at < call.result.size; at += wordSize)
      caller.places[call.result.offset + at] =
          walks ? valueAt(callee, function->result.offset + at, wordSize)
                : Guess{Guess::Kind::Unknown};
  }

  void write(Guess pointer) {
    if (pointer.kind == Guess::Kind::Pointer)
      doubt(extentOf(machine_, asGeneric(pointer.address)), marks_);
    else
      lost_ |= pointer.kind != Guess::Kind::CalleesLocal;
  }

  void doubtPrintingBy(const Function& function) {
    if (function.name == printFunction)
      machine_.outcome.printing.extraMarks |= inAnyLane(marks_);
  }

  void doubtEverything() {
    for (const Function& function : machine_.code.functions)
      doubtPrintingBy(function);
    for (Object& object : machine_.memory.objects())
      object.doubt(inAnyLane(marks_));
    for (Object& object : machine_.block->shared)
      object.doubt(inAnyLane(marks_));
    for (Frame* frame = machine_.frame; frame != nullptr; frame = frame->caller)
      for (const FrameRange range : frame->function->escapingRanges())
        frame->addTags(range, marks_);
  }

  Machine& machine_;
  Tags marks_;
  LaneMask lanes_;
  unsigned visited_ = 0;
  bool lost_ = false;
};

} // namespace

void markPossibleWrites(Machine& machine, llvm::ArrayRef<std::uint32_t> instructions, Tags marks) {
  Walk(machine, marks).run(instructions);
}

void doubt(const Extent& extent, Tags marks) {
  if (extent.object != nullptr)
    extent.object->doubt(inAnyLane(marks));
  else if (extent.frame != nullptr)
    extent.frame->addTags(extent.range(), marks);
}

} // namespace cureduce::emulator
