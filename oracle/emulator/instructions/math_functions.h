// The functions that CUDA computes only approximately, with the errors that NVIDIA states for them:
// in the CUDA guide for the library and its intrinsics, and in the PTX ISA for the instructions.
#pragma once

#include "oracle/emulator/instructions/modifiers.h"

namespace cureduce::emulator {

/// The real numbers from `low` to `high`.
struct Span {
  double low = 0;
  double high = 0;

  double largest() const;
  double smallest() const;
};

/// The distance from the true result is at most the sum of both.
struct StatedError {
  double ulps = 0;
  /// Infinite where NVIDIA states no error.
  double absolute = 0;
};

struct MathFunction {
  struct Call {
    DataType type;
    std::span<const Span> arguments;
    /// The true results.
    Span result;
  };
  using ErrorOf = StatedError (*)(const Call&);

  /// How its results follow from intervals of arguments.
  enum class Shape : std::uint8_t {
    /// In each argument, on either side of zero.
    Monotone,
    /// The same, where a negative base has an exact exponent.
    Power,
    /// It rises, and falls back once a period: that is the second argument, or else pi.
    Sawtooth,
    /// No slope is steeper than `slope`.
    Wave,
    /// Only exact arguments give bounds.
    Irregular,
  };

  /// As in libdevice for doubles, without `__nv_`.
  std::string_view name;
  /// The library's errors, for f32 and for f64.
  std::uint8_t singleUlps = 0;
  std::uint8_t doubleUlps = 0;
  /// On the host. Null for a `Wave` and an `Irregular` function.
  double (*evaluate)(const double* arguments) = nullptr;
  /// The error of its instruction or its intrinsic, which fast math uses in the library's place.
  ErrorOf fast = nullptr;
  Shape shape = Shape::Monotone;
  double slope = 1;
  /// What the library adds to its ulps for some arguments.
  ErrorOf further = nullptr;
};

/// Null where NVIDIA states no error.
const MathFunction* mathFunctionNamed(std::string_view name);

} // namespace cureduce::emulator
