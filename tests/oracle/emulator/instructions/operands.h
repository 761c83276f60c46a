// Edge values and seeded random values for the operands of a probe. They are the same everywhere.
#pragma once

#include "oracle/emulator/instructions/modifiers.h"

#include <vector>

namespace cureduce::emulator::conformance {

/// How many sets of operands each probe has: one for each thread.
inline constexpr unsigned threadCount = 1024;

struct OperandKind {
  /// Of the register, which is filled with as many elements as fit.
  unsigned bits;
  DataType element;
  /// Only small whole numbers, whose sums are exact in any order.
  bool small = false;
};

/// All threads' values of the first operand, then those of the second, and so on.
std::vector<std::uint64_t> operandsOf(std::span<const OperandKind> kinds);

} // namespace cureduce::emulator::conformance
