// How checkers that are apart from the executor hear of a run, a warp at a time.
//
// A *marker* is a pseudo-instruction, `cureduce.NAME operand, ...;`, put into the PTX by inline
// asm. Its operands are registers, numbers and at most one "text". The emulator acts on the markers
// below, and hands every other to the observers that ask for it.
//
//   cureduce.local out, address, size, "name";
//     Declares the local or by-value parameter at `address`, a constant place in this function's
//     frame. `out` is a pointer to the same bytes that also names the variable, this call and this
//     thread, so every access through it is checked for bounds, lifetime and owner. Accesses
//     through `address` itself are faster, and only kept within the frame: use `out` for a variable
//     that is indexed or whose address escapes. It is live until `cureduce.end` or the return.
//     If it is declared again, as in a loop, the last `out` dangles.
//   cureduce.start address, size;    The bytes become undefined, and their variable live.
//   cureduce.end address;            Its lifetime ends. Both take `address` or `out`.
//   cureduce.const pointer;          A later write to the variable, which is a global one or an
//                                    `out`, is a finding. `cureduce.start` lifts this.
//   cureduce.asm output, ...;        Starts an asm statement of the user's, whose `=` outputs
//   cureduce.endasm;                 become unset. Until its end, each read of a register that has
//                                    no bit set is a blind spot, whatever becomes of the value.
//   cureduce.set value, "use";       An unset bit in the value is a finding, which names the use.
//   cureduce.mark out, value, marks; Copies the value, and adds each lane's `Mark`s.
//   cureduce.seal;                   Starts a function of the math library. Until it returns,
//                                    floats have no bounds, and none turns inexact.
//   cureduce.math.TYPE[.fast].NAME out, value, argument, ...;
//     Copies the value that such a function gave, and gives it the bounds of the `MathFunction`.
//   cureduce.mayhold out, predicate; Whether the predicate is true or inexact. `out` is exact.
//   cureduce.ask.NAME out, ...;      Goes to the observers like any other. `out` is their answer.
//
// Buffers, globals and shared variables need no marker: they lie so far apart that an address names
// its object. Nor do pointers: the emulator follows them through registers and memory, and marks as
// `Address` what depends on their bits, beyond a difference or an alignment that is guaranteed.
#pragma once

#include "oracle/emulator/instructions/operation.h"
#include "oracle/emulator/outcome.h"

#include <bit>
#include <span>

namespace cureduce::emulator {

/// A bit for each lane of a warp.
using LaneMask = std::uint32_t;

/// The lanes of a mask, lowest first: `for (unsigned lane : EachLane{mask})`.
struct EachLane {
  LaneMask mask = 0;

  EachLane begin() const { return *this; }
  static EachLane end() { return {}; }
  unsigned operator*() const { return std::countr_zero(mask); }
  void operator++() { mask &= mask - 1; }
  bool operator==(const EachLane&) const = default;
};

enum class Space : std::uint8_t { Generic, Global, Shared, Local, Constant };

/// The byte that an address names.
struct Target {
  Space space = Space::Generic;
  /// With `space`, tells objects apart. Each block has its own shared objects. All locals of a
  /// thread are object 0, its stack, whose offsets are reused after a return.
  std::uint32_t object = 0;
  std::uint64_t offset = 0;
  /// An index into `Inputs::buffers`, where the object is one.
  std::optional<std::uint32_t> buffer;
};

/// The lanes of one warp that run an instruction together. Valid only during the event.
class WarpView {
public:
  virtual LaneMask active() const = 0;
  virtual ThreadId thread(unsigned lane) const = 0;
  /// Counted through the launch, x first. Lane n is thread `firstThread() + n`.
  virtual std::uint64_t firstThread() const = 0;
  virtual std::uint64_t blockNumber() const = 0;
  /// Such as "thread (3,0,0) of block (1,0,0)".
  virtual std::string describe(unsigned lane) const = 0;
  /// The last `.loc` in the file named kernel.cu; within library code, that of the call.
  virtual Location location() const = 0;
  /// The offset in the thread's stack at which the running function's frame starts.
  virtual std::uint64_t frameBase() const = 0;

  /// Nothing where the generic address is outside every live object.
  virtual std::optional<Target> resolve(unsigned lane, std::uint64_t address) const = 0;
  /// Reads without any check or event. False where the bytes are not all within one live object.
  virtual bool read(unsigned lane, std::uint64_t address, std::span<std::uint8_t> bytes) const = 0;

  /// Only the first finding of a kind at a location is kept; `hasReported` saves wording another.
  virtual void report(Finding finding) = 0;
  virtual bool hasReported(FindingKind kind, Location location) const = 0;
  /// For a fault that the checker can neither show nor rule out. Again only the first is kept.
  virtual void reportBlindSpot(Finding spot) = 0;
  /// Ends the run, by an exception that `Program::run` catches.
  [[noreturn]] virtual void stop(End end, std::string detail) = 0;

protected:
  ~WarpView() = default;
};

/// The `Finding::cause` of an access outside an object, whichever check has seen it.
inline std::string causeOfOverrun(std::string_view object, bool isBefore) {
  return std::string(isBefore ? "before the start of " : "past the end of ").append(object);
}

struct MarkerOperand {
  const Lanes* values = nullptr;
  /// The lanes in which some bit is undefined.
  LaneMask undefined = 0;
  /// The `Mark`s of each lane. A pointer has `Address`.
  std::array<std::uint8_t, warpSize> marks{};
};

struct Marker {
  /// Without "cureduce.".
  std::string_view name;
  /// The registers and numbers, in order.
  std::span<const MarkerOperand> operands;
  std::string_view text;
  /// The result of a marker that asks, at first 0.
  Lanes* answer = nullptr;
};

/// One load, store or atomic, told before it happens. A vector is one access.
struct Access {
  enum class Kind : std::uint8_t { Read, Write, Atomic };

  Kind kind = Kind::Read;
  std::uint32_t size = 0;
  /// The active lanes whose access is within a live object. Only their entries are valid.
  LaneMask lanes = 0;
  std::span<const Target> targets;
};

/// Warps take turns, and so may blocks that wait for each other: keep state by thread or by block.
class Observer {
public:
  /// Events that cost time, so that only those who ask hear of them.
  struct Interests {
    /// Of global, shared and constant memory.
    bool accesses = false;
    /// Of locals and parameters: most instructions of unoptimised code.
    bool localAccesses = false;
    bool calls = false;
  };

  virtual ~Observer() = default;

  virtual Interests interests() const { return {}; }
  /// Asked once a run for each marker name in the module.
  virtual bool wantsMarker(std::string_view /*name*/) const { return false; }

  virtual void onBlockEnd(std::uint64_t /*blockNumber*/) {}
  virtual void onMarker(WarpView& /*warp*/, const Marker& /*marker*/) {}
  virtual void onAccess(WarpView& /*warp*/, const Access& /*access*/) {}
  /// Told in the caller, for functions that the module defines.
  virtual void onCall(WarpView& /*warp*/, std::string_view /*symbol*/) {}
  /// Told in the callee, for each set of lanes that returns.
  virtual void onReturn(WarpView& /*warp*/) {}
  /// Told of each call of `printf`, with its `PrintCall::id`.
  virtual void onPrint(WarpView& /*warp*/, unsigned /*lane*/, std::uint64_t /*id*/) {}
  /// Told last, when the marks of the outputs are known.
  virtual void onEnd(Outcome& /*outcome*/) {}
};

using MakeObserver = std::function<std::unique_ptr<Observer>()>;

} // namespace cureduce::emulator
