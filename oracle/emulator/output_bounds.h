// The floats that a kernel left in its outputs, each with the interval of its legal values.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace cureduce::emulator {

enum class FloatFormat : std::uint8_t { F64, F32, F16, BF16, E4M3, E5M2 };

double valueOf(FloatFormat format, std::uint64_t bits);
/// How many steps from one number of the format to the next lead from one to the other.
double ulpsBetween(FloatFormat format, std::uint64_t one, std::uint64_t other);

/// One float that the kernel computed, whatever type its output declares.
struct Bound {
  std::uint64_t offset = 0;
  /// The bits of the least and the greatest legal value; -0 is less than 0. Where these are NaNs,
  /// any NaN is legal.
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  FloatFormat format = FloatFormat::F32;
  /// Whether atomics of several threads meet in its buffer, so that their order has a part in it.
  bool isContended = false;

  unsigned size() const;
  bool holds(std::uint64_t bits) const;
  /// Whether the ends differ by over 1% and by more than one step, so that even a gross error may
  /// lie between them.
  bool isWide() const;
  /// Widens it to hold the other too, which has the same format.
  void include(const Bound& other);
};

/// Those of one output, in the order of their offsets.
using Bounds = std::vector<Bound>;

/// The one that covers this byte, or null.
const Bound* boundAt(std::span<const Bound> bounds, std::uint64_t offset);

} // namespace cureduce::emulator
