#include "oracle/emulator/instructions/float_format.h"

namespace cureduce::emulator::instructions {
namespace {

bool isE4m3(DataType type) {
  return type.bits == e4m3.bits && type.fractionBits == e4m3.fractionBits;
}

Bits largestFinite(DataType type) {
  return (isE4m3(type) ? canonicalNan(type) : infinity(type)) - 1;
}

/// The power of two that the last bit of a subnormal number stands for.
int lowestExponent(DataType type) {
  return 1 - static_cast<int>(one(type) >> type.fractionBits) - type.fractionBits;
}

/// The magnitude of a finite number: `significand` times two to the `exponent`.
struct Scaled {
  Bits significand;
  int exponent;
};

Scaled scaledOf(DataType type, Bits magnitude) {
  const Bits binade = std::max<Bits>(magnitude >> type.fractionBits, 1) - 1;
  return {magnitude - (binade << type.fractionBits),
          lowestExponent(type) + static_cast<int>(binade)};
}

bool roundsInwards(Rounding rounding, bool negative) {
  return rounding == Rounding::TowardZero || rounding == (negative ? Rounding::Up : Rounding::Down);
}

Bits shiftRightRounding(Bits significand, int count, bool negative, Rounding rounding) {
  // Any longer shift rounds as this one does.
  count = std::min(count, 65);
  const Int128 unit = Int128{1} << count;
  Int128 increment = unit - 1;
  if (roundsInwards(rounding, negative))
    increment = 0;
  else if (rounding == Rounding::NearestAway)
    increment = unit / 2;
  else if (rounding == Rounding::NearestEven)
    increment = unit / 2 - ((significand & unit) == 0 ? 1 : 0);
  return static_cast<Bits>((significand + increment) >> count);
}

Bits encodeScaled(DataType type, bool negative, Scaled value, Rounding rounding) {
  const Bits sign = negative ? type.topBit() : 0;
  if (value.significand == 0)
    return sign;
  const int excess = static_cast<int>(std::bit_width(value.significand)) - (type.fractionBits + 1);
  const int exponent = std::max(value.exponent + excess, lowestExponent(type));
  const int shift = exponent - value.exponent;
  const Bits significand = shift > 0
                               ? shiftRightRounding(value.significand, shift, negative, rounding)
                               : value.significand << -shift;
  // The leading bit, and any carry out of it, count towards the exponent.
  const Bits magnitude = (Bits(exponent - lowestExponent(type)) << type.fractionBits) + significand;
  if (magnitude > largestFinite(type))
    return sign | (largestFinite(type) + (roundsInwards(rounding, negative) ? 0 : 1));
  return sign | magnitude;
}

} // namespace

double decode(DataType type, Bits bits) {
  if (type == f64)
    return std::bit_cast<double>(bits);
  const Bits magnitude = magnitudeOf(type, bits);
  const double sign = bits & type.topBit() ? -1 : 1;
  if (magnitude > largestFinite(type))
    return magnitude == infinity(type) ? sign * INFINITY : NAN;
  const auto [significand, exponent] = scaledOf(type, magnitude);
  const auto scale =
      std::bit_cast<double>(one(f64) + (static_cast<Bits>(exponent) << f64.fractionBits));
  return sign * static_cast<double>(significand) * scale;
}

Bits encode(DataType type, double value, Rounding rounding) {
  if (std::isnan(value))
    return canonicalNan(type);
  if (std::isinf(value))
    return (value < 0 ? type.topBit() : 0) | (largestFinite(type) + 1);
  const Scaled scaled = scaledOf(f64, std::bit_cast<Bits>(std::abs(value)));
  return encodeScaled(type, std::signbit(value), scaled, rounding);
}

Bits encodeInteger(DataType type, Int128 value, Rounding rounding) {
  return encodeScaled(type, value < 0, {static_cast<Bits>(value < 0 ? -value : value), 0},
                      rounding);
}

Bits encodeResult(const Modifiers& m, DataType type, double value) {
  if (m.has(Sat))
    value = value > 0 ? std::min(value, 1.0) : 0;
  if (m.has(Relu) && value <= 0)
    value = 0;
  if (m.has(SatFinite)) {
    const double largest = decode(type, largestFinite(type));
    value = std::clamp(value, -largest, largest);
  }
  return encode(type, value, m.rounding);
}

Bits encodeFlushedResult(const Modifiers& m, DataType type, double value) {
  const Bits bits = encodeResult(m, type, value);
  if (!m.has(Ftz) || magnitudeOf(type, bits) > smallestNormal(type))
    return bits;
  const bool tiny =
      magnitudeOf(type, encode(type, 2 * value, m.rounding)) < 2 * smallestNormal(type);
  return tiny ? bits & type.topBit() : bits;
}

} // namespace cureduce::emulator::instructions
