// A module as the machine runs it: only what the kernel can reach, with every name resolved.
#pragma once

#include "oracle/emulator/code/form.h"

#include <deque>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

namespace cureduce::emulator {

/// An index into the registers of a frame, or with `constantBit`, into `Code::constants`.
using Slot = std::uint32_t;
inline constexpr Slot constantBit = Slot{1} << 31;
constexpr bool isConstant(Slot slot) { return (slot & constantBit) != 0; }

/// An index into `Code::sites`. 0 is a place outside the case's own source.
using Site = std::uint32_t;

/// A frame's memory is kept in words of this many bytes.
inline constexpr std::uint32_t wordSize = 8;

/// The operands of a `Move` or a `ComputeOne`, in the shape that is quickest to read. The last is
/// repeated to make three, which is cheaper than a branch on their number.
struct QuickOperands {
  std::array<std::uint32_t, 3> indices{};
  std::array<bool, 3> areConstant{};
};

struct Instruction {
  Opcode opcode = Opcode::Nothing;
  std::uint8_t resultCount = 0;
  /// Whether no idle lane needs the first result's register, so that all lanes may be written.
  bool resultIsTemporary = false;
  bool resultIsOperand = false;
  /// Of a marker, it says which lanes run it; of `cp.async`, which lanes copy zeros.
  bool endsWithPredicate = false;
  bool invertsPredicate = false;
  Site site = 0;
  /// How many PTX instructions are counted when this one ends a stretch of them.
  std::uint32_t steps = 0;
  /// Where a branch goes, and where it goes if its condition is false.
  std::uint32_t target = 0;
  std::uint32_t otherwise = 0;
  /// An index into the function's `calls`, `tables`, `locals` or `texts`, or a special register.
  std::uint32_t detail = 0;
  /// Added to the address, which is the first operand; a place in the frame; or the width of the
  /// register that `ExpectSet` looks at.
  std::int64_t offset = 0;
  const Form* form = nullptr;
  /// The results, then the operands.
  llvm::SmallVector<Slot, 4> slots;
  QuickOperands quick;

  llvm::ArrayRef<Slot> results() const { return {slots.data(), resultCount}; }
  llvm::ArrayRef<Slot> operands() const { return {slots.begin() + resultCount, slots.end()}; }
  Slot operand(unsigned index) const { return slots[resultCount + index]; }
};

struct FrameRange {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;

  std::uint32_t end() const { return offset + size; }
};

/// What a `cureduce.local` or `cureduce.start` marker names.
struct Local {
  FrameRange range;
  std::string name;
  Site site = 0;
  /// Whether `cureduce.local` gives out a pointer to it.
  bool escapes = false;
};

/// In the caller's frame. The callee's address is the instruction's operand.
struct Call {
  llvm::SmallVector<FrameRange, 4> arguments;
  FrameRange result;
};

struct Function {
  std::string name;
  /// Empty where the module only declares the function.
  std::vector<Instruction> code;

  /// The frame starts with the parameters. Each of them, and the result, starts a word.
  std::vector<FrameRange> parameters;
  FrameRange result;
  std::uint32_t frameSize = 0;
  /// Whether bytes of the frame outside `locals` may be reached through a pointer.
  bool frameEscapes = false;

  /// Registers come in three runs: temporaries, which live within one stretch of instructions;
  /// those that one instruction assigns; and the variables, which several do.
  Slot firstLasting = 0;
  Slot firstVariable = 0;
  Slot registerCount = 0;

  std::vector<Local> locals;
  std::vector<Call> calls;
  std::vector<std::vector<std::uint32_t>> tables;
  /// The first is empty.
  std::vector<std::string> texts{1};

  /// The parts of the frame that a pointer may reach.
  llvm::SmallVector<FrameRange> escapingRanges() const;
  std::uint32_t indexOf(const Instruction& instruction) const { return &instruction - code.data(); }
};

struct Constant {
  /// What a register starts with has no bit set. Only as padding may it be copied to an output.
  enum class Bits : std::uint8_t { Set, Padding, Unset };

  std::uint64_t value = 0;
  /// An index into `Code::variables`, whose address in its own state space is added.
  std::optional<std::uint32_t> variable;
  bool isPointer = false;
  Bits bits = Bits::Set;
};

/// `size` bytes of an address, from its byte `firstByte` on, in an initialiser.
struct InitialAddress {
  std::uint64_t at = 0;
  Constant address;
  unsigned firstByte = 0;
  unsigned size = 0;
};

struct ModuleVariable {
  std::string symbol;
  Space space = Space::Global;
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  /// Whether it is a name for the launch's dynamic shared memory.
  bool dynamic = false;
  /// Zeros follow.
  Bytes content;
  std::vector<InitialAddress> addresses;
};

struct Code {
  /// The kernel comes first.
  std::deque<Function> functions;
  std::vector<ModuleVariable> variables;
  std::vector<Constant> constants;
  std::vector<Location> sites{1};
  std::deque<Form> forms;
  /// The largest block that the kernel allows.
  std::optional<std::uint64_t> maxThreads;
  /// The cluster that the kernel requires.
  std::optional<Dim3> cluster;
  /// Whether a function other than the kernel can end its thread.
  bool calleesMayStop = false;

  bool uses(Opcode opcode) const { return std::ranges::count(forms, opcode, &Form::opcode) != 0; }
};

/// Throws `ptx::Unreadable` where the module as a whole cannot be read. An instruction that the
/// emulator lacks becomes `Opcode::Unsupported`.
Code decode(const Module& module);

} // namespace cureduce::emulator
