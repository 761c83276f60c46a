// Floating-point numbers of any format, from 8 to 64 bits: their classes, values and rounding.
#pragma once

#include "oracle/emulator/instructions/lanewise.h"

namespace cureduce::emulator::instructions {

inline constexpr DataType f16{DataType::Kind::Float, 16, 10};
inline constexpr DataType f32{DataType::Kind::Float, 32, 23};
inline constexpr DataType f64{DataType::Kind::Float, 64, 52};
/// This format has no infinity, and one NaN.
inline constexpr DataType e4m3{DataType::Kind::Float, 8, 3};

constexpr Bits magnitudeOf(DataType type, Bits bits) { return bits & (type.topBit() - 1); }
constexpr Bits smallestNormal(DataType type) { return Bits{1} << type.fractionBits; }
constexpr Bits infinity(DataType type) { return type.topBit() - smallestNormal(type); }
constexpr Bits canonicalNan(DataType type) { return type.topBit() - 1; }
constexpr Bits one(DataType type) { return infinity(type) >> 1 & infinity(type); }
constexpr bool isNan(DataType type, Bits bits) { return magnitudeOf(type, bits) > infinity(type); }

/// A zero of the same sign in place of a subnormal number.
constexpr Bits flushed(DataType type, Bits bits) {
  return magnitudeOf(type, bits) < smallestNormal(type) ? bits & type.topBit() : bits;
}

constexpr Bits flushedIfAsked(const Modifiers& m, DataType type, Bits bits) {
  return m.has(Ftz) ? flushed(type, bits) : bits;
}

/// A number that sorts as the float does, with both zeros alike.
constexpr std::int64_t floatRank(DataType type, Bits bits) {
  const auto magnitude = static_cast<std::int64_t>(magnitudeOf(type, bits));
  return bits & type.topBit() ? -magnitude : magnitude;
}

/// The exact value.
double decode(DataType type, Bits bits);

/// Rounds once. Any NaN becomes the canonical one.
Bits encode(DataType type, double value, Rounding rounding);
Bits encodeInteger(DataType type, Int128 value, Rounding rounding);

/// `encode` with the instruction's rounding, `.sat`, `.relu` and `.satfinite`.
Bits encodeResult(const Modifiers& m, DataType type, double value);
/// With `.ftz` too. That flushes what would be too small even if the exponent had no limit.
Bits encodeFlushedResult(const Modifiers& m, DataType type, double value);

} // namespace cureduce::emulator::instructions
