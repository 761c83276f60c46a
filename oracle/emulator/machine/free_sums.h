// What the bounds remember of the floats that atomics add up, as the order of those is free.
#pragma once

#include <cmath>
#include <cstdint>
#include <llvm/ADT/DenseMap.h>

namespace cureduce::emulator {

/// Of all terms so far, among them the value that the first atomic found.
struct FreeSum {
  /// The sums of their lower and of their upper ends.
  double low = 0;
  double high = 0;
  double magnitudes = 0;
  /// A power of two that divides them all; 0 once one of them is inexact.
  double quantum = INFINITY;
  std::uint64_t terms = 0;
  /// The ranks of the ends that the last atomic left. Where the next finds others, a new sum
  /// starts.
  std::pair<std::int64_t, std::int64_t> left;
};

/// By object and offset.
using FreeSums = llvm::DenseMap<std::pair<const void*, std::uint64_t>, FreeSum>;

} // namespace cureduce::emulator
