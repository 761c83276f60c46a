// What the emulator is asked, and what it answers. Plain data.
#pragma once

#include "kernel/case/finding.h"
#include "kernel/case/inputs.h"
#include "oracle/emulator/output_bounds.h"

namespace cureduce::emulator {

/// Why a byte of output is no evidence: another legal execution could leave another value there.
/// A mark flows through data, and through branches and addresses that depend on marked values.
enum Mark : std::uint8_t {
  /// Padding, or derived from memory that was never written.
  Undefined = 1,
  /// Derived from the bits of an address.
  Address = 2,
  /// Derived from a contended atomic, the active mask, a clock or the like.
  Order = 4,
  /// Derived from floating point that CUDA leaves open. `Outcome::bounds` may say how far.
  Inexact = 8,
};

/// The liberties that the device's compiler may take with floating point. Approximate instructions
/// are always inexact.
enum class FloatFreedom { None, Contraction, FastMath };

struct Options {
  /// With checks, the run reports findings, goes on past them where it can, and marks its output.
  /// Without, it behaves as a GPU would, and faults where a GPU would.
  bool check = true;
  FloatFreedom floats = FloatFreedom::None;
  /// Another legal execution: blocks, warps and lanes in reverse, and memory at other addresses.
  bool alternative = false;
  /// Yet another, in which blocks overtake each other at every atomic.
  bool zigzag = false;
  /// Where it is not 0, the seed of a random order of threads, and of clocks and active masks.
  std::uint64_t schedule = 0;
  /// Unless it is 0, the seed by which each inexact operation takes a result from its bounds. The
  /// run then carries no bounds.
  std::uint64_t perturbation = 0;
  /// Instructions, summed over all threads.
  std::uint64_t maxSteps = 20'000'000'000;
  /// Whether the kernel may store padding where the type of an output has a number.
  bool punsPadding = true;
  /// The buffers that the kernel's `__restrict__` parameters point into.
  std::vector<std::uint32_t> restrictedBuffers;
  /// Unless it is empty, only the clusters of the blocks with these numbers run.
  std::vector<std::uint64_t> blocks;
  /// Unless it is 0, of a launch that would take more steps only a sample runs. `blocks` are then
  /// those that the sample must have.
  std::uint64_t stepsToSample = 0;
  /// Whether every object gets a `Footprint`, and not only the large ones.
  bool footprints = false;

  bool operator==(const Options&) const = default;
};

/// The text of one argument of `printf`, where another legal execution may print another.
struct PrintedValue {
  /// In the call's text.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  /// `Undefined` stands for a text that the device's host chooses, as of a NaN or of `%p`.
  std::uint8_t marks = 0;
  /// Otherwise it is a number.
  bool isCharacter = false;
  /// The least and the greatest number that a legal text shows, where those are known.
  std::optional<std::pair<double, double>> range;
};

struct PrintCall {
  /// The thread's number in the high half, and in the low half how many calls it has made before.
  std::uint64_t id = 0;
  std::string text;
  std::vector<PrintedValue> markedValues;
  /// With any, the call may be absent, or print something else altogether.
  std::uint8_t marks = 0;
};

/// What every legal execution prints: these calls, in any order.
struct Printing {
  std::vector<PrintCall> calls;
  /// With any, there may be other text too. They include the marks of all calls.
  std::uint8_t extraMarks = 0;
  /// No less than the calls take of a GPU's buffer.
  std::uint64_t bufferBytes = 0;

  std::uint8_t allMarks() const {
    std::uint8_t marks = extraMarks;
    for (const PrintCall& call : calls)
      for (const PrintedValue& value : call.markedValues)
        marks |= value.marks;
    return marks;
  }
};

/// The bytes of one object that a run has used.
struct Footprint {
  ByteRanges reads;
  /// With those of atomics, and those that another legal execution could write.
  ByteRanges writes;
  /// Whether other blocks may change those bytes without a race, as through atomics or after a
  /// release, or whether they are only those that some execution could write.
  bool isOpen = false;
};

/// The bytes whose final values a part of a launch decides by itself, unless blocks race.
inline ByteRanges ownWritesIn(const Footprint& footprint) {
  return footprint.isOpen ? ByteRanges{} : footprint.writes;
}

struct Outcome {
  Execution execution;
  /// Where the run stopped, unless it finished.
  Location location;
  /// At most one for each kind and location.
  std::vector<Finding> findings;
  /// The places where a check lost track, so that a fault of its kind may have passed unseen.
  std::vector<Finding> blindSpots;
  /// Races by the letter of the memory model that CUDA's own examples have too. They are accepted.
  std::vector<Finding> missingFences;
  /// For each buffer, the `Mark`s of each byte; empty where no byte has one.
  std::vector<Blob> marks;
  /// Only the reference has its calls.
  Printing printing;
  /// For each buffer, the floats whose legal values are known. An inexact byte outside them may
  /// have any value.
  std::vector<Bounds> bounds;
  std::string printed;
  std::uint64_t steps = 0;
  /// The `Mark`s of all values that decided a branch or an address.
  std::uint8_t decisionMarks = 0;
  /// Those that ran, in order; empty where all did. Each brings its cluster along.
  std::vector<std::uint64_t> blocks;
  /// Of the buffers, and then of the module's other variables.
  std::vector<std::optional<Footprint>> footprints;
};

} // namespace cureduce::emulator
