// How an element of an output got its value, and who wrote the wrong ones. Plain data.
#pragma once

#include "kernel/case/inputs.h"
#include "kernel/case/source.h"

namespace cureduce {

/// An element of a buffer.
struct ElementId {
  /// An index into `Inputs::buffers`.
  std::uint32_t buffer = 0;
  std::uint64_t index = 0;

  auto operator<=>(const ElementId&) const = default;
};

/// All that one line of the source has done for the element, in any thread and iteration.
struct DerivationStep {
  enum class Role { Value, Index, Decision };

  Location location;
  /// The first of those that it has.
  Role role = Role::Value;
  /// Its last result, or for a decision how its last two operands compare. It may be empty.
  std::string value;
  /// Where it chooses among values: how the operands of its last comparison compare.
  std::string choice;
  /// Its last results as numbers, the very last at the end.
  std::vector<double> numbers;
  std::uint64_t times = 1;
  std::uint64_t threads = 1;
  /// The inputs that it has read, in their order in memory.
  std::vector<ElementId> reads;
};

/// The operation that first made a NaN, or an infinity, of other numbers.
struct FirstNonFinite {
  Location location;
  std::string value;
  /// Those that are not constants. None for a value that was read from an input.
  std::vector<std::string> operands;
};

struct Derivation {
  ElementId element;
  std::string value;
  /// The last thread to write it, if any.
  std::optional<ThreadId> writer;
  /// How many other blocks write it too. Their part is not followed.
  std::uint64_t otherBlocks = 0;
  /// In the order of their first results.
  std::vector<DerivationStep> steps;
  std::vector<FirstNonFinite> nonFinite;
  /// Whether a matrix instruction has a part. All inputs of its tiles are among the reads then.
  bool hasMatrices = false;
  /// False where only the writer's block ran, as the launch is large.
  bool ranWhole = true;
};

/// What the wrong elements of a buffer have in common.
struct Pattern {
  std::vector<std::string> sentences;
  /// In elements, where the launch has rows; else 0.
  std::uint64_t rowLength = 0;
};

} // namespace cureduce
