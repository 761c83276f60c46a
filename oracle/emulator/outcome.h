// What the emulator is asked, and what it answers. Plain data.
#pragma once

#include "kernel/case/finding.h"
#include "kernel/case/inputs.h"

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
  /// Derived from floating point that CUDA leaves open.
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
  /// Where it is not 0, the seed of a random order of threads, and of clocks and active masks.
  std::uint64_t schedule = 0;
  /// Instructions, summed over all threads.
  std::uint64_t maxSteps = 20'000'000'000;
  /// Whether the kernel may store padding where the type of an output has a number.
  bool punsPadding = true;
};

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
  std::vector<Bytes> marks;
  std::string printed;
  std::uint64_t steps = 0;
  /// The `Mark`s of all values that decided a branch or an address.
  std::uint8_t decisionMarks = 0;
};

} // namespace cureduce::emulator
