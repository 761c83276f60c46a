// The floating-point formats as the bounds see them: numbers in a row, and intervals of those.
#pragma once

#include "oracle/emulator/instructions/float_format.h"
#include "oracle/emulator/machine/ends.h"

namespace cureduce::emulator {

/// A float's place among all of its format. Neighbours differ by one, -0 is -1, and the NaNs lie
/// beyond the infinities.
using Rank = std::int64_t;

/// All from `low` to `high`. Either it holds no NaN, or both ends are NaNs and it holds no number.
struct Interval {
  Rank low = 0;
  Rank high = 0;

  bool isPoint() const { return low == high; }
  bool holds(Rank rank) const { return low <= rank && rank <= high; }
  bool holdsBothZeros() const { return low < 0 && high >= 0; }
  Interval with(Rank rank) const { return {std::min(low, rank), std::max(high, rank)}; }
  Interval with(Interval other) const { return with(other.low).with(other.high); }
  bool operator==(const Interval&) const = default;
};

/// A result may be flushed even where it would round up to the smallest normal number.
enum class Flushed { Operand, Result };

class Format {
public:
  constexpr Format(FloatFormat name, DataType type)
      : name(name), type(type), sign_(type.topBit()), mask_(type.mask()),
        largest_(name == FloatFormat::E4M3 ? instructions::canonicalNan(type) - 1
                                           : instructions::infinity(type)),
        layout_(layoutOf(name, size())),
        // A bf16 is the upper half of an f32, and programs convert them by shifts.
        kindredLayout_(name == FloatFormat::F32    ? layoutOf(FloatFormat::BF16, 2) << 16
                       : name == FloatFormat::BF16 ? layoutOf(FloatFormat::F32, 2)
                                                   : 0),
        truncatedLayout_(name == FloatFormat::F32 ? layoutOf(name, 2) << 16 : 0) {}

  FloatFormat name;
  DataType type;

  constexpr unsigned size() const { return type.bits / 8; }
  /// The distance from 1 to the next number.
  double epsilon() const { return 1 / static_cast<double>(std::uint64_t{1} << type.fractionBits); }
  Rank smallestNormal() const { return static_cast<Rank>(instructions::smallestNormal(type)); }

  /// Of the low bits of `bits`.
  Rank rank(std::uint64_t bits) const {
    const auto magnitude = static_cast<Rank>(bits & (sign_ - 1));
    return (bits & sign_) != 0 ? ~magnitude : magnitude;
  }
  std::uint64_t bits(Rank rank) const { return rank < 0 ? ~rank | sign_ : rank; }
  static Rank magnitude(Rank rank) { return rank < 0 ? ~rank : rank; }
  bool isNan(Rank rank) const { return magnitude(rank) > largest_; }
  Interval nans() const { return {~Rank(sign_ - 1), Rank(sign_ - 1)}; }
  /// Such an interval is what a pole gives, and says nothing.
  bool isEverything(Interval interval) const { return interval == Interval{~largest_, largest_}; }

  double value(Rank rank) const {
    if (name == FloatFormat::F32)
      return std::bit_cast<float>(static_cast<std::uint32_t>(bits(rank)));
    return instructions::decode(type, bits(rank));
  }
  Rank nearest(double value) const {
    if (name == FloatFormat::F32)
      return rank(std::bit_cast<std::uint32_t>(static_cast<float>(value)));
    return rank(name == FloatFormat::F64
                    ? std::bit_cast<std::uint64_t>(value)
                    : instructions::encode(type, value, Rounding::NearestEven));
  }

  /// With the numbers next to its ends, so that it holds all that round into it.
  Interval unrounded(Interval interval) const {
    const auto step = [&](Rank end, Rank by) {
      return isNan(end) || isNan(end + by) ? end : end + by;
    };
    return isNan(interval.low) ? interval
                               : Interval{step(interval.low, -1), step(interval.high, 1)};
  }
  /// With the zero that its subnormal numbers may be flushed to.
  Interval withFlushed(Interval interval, Flushed what = Flushed::Operand) const {
    const Rank limit = smallestNormal() - (what == Flushed::Operand ? 1 : 0);
    return {interval.low > 0 && interval.low <= limit ? 0 : interval.low,
            interval.high < -1 && interval.high >= ~limit ? -1 : interval.high};
  }

  /// Of the float in the low bits. It means something only where `fits`.
  Interval intervalOf(std::uint64_t value, Ends ends) const {
    return {rank(value ^ ends.low), rank(value ^ ends.high)};
  }
  /// Whether the low bits are exact, or one float of this format with its bounds.
  bool fits(std::uint64_t value, Ends ends) const {
    const std::uint64_t found = ends.layout & mask_ & ~(layout::exact * everyByte);
    return (found == 0 || found == layout_ || found == kindredLayout_ ||
            found == truncatedLayout_) &&
           intervalOf(value, ends).holds(rank(value));
  }
  Ends endsOf(std::uint64_t value, Interval interval) const {
    return Ends{layout_ | (interval.isPoint() ? layout::exact * everyByte : 0),
                value ^ bits(interval.low), value ^ bits(interval.high)} &
           mask_;
  }

private:
  /// Of the upper `size` bytes of such a float.
  static constexpr std::uint64_t layoutOf(FloatFormat name, unsigned size) {
    std::uint64_t bytes = 0;
    for (unsigned depth = 0; depth < size; ++depth)
      bytes = bytes << 8 | layout::of(name, depth);
    return bytes;
  }

  std::uint64_t sign_;
  std::uint64_t mask_;
  /// The greatest rank that is no NaN's.
  Rank largest_;
  std::uint64_t layout_;
  std::uint64_t kindredLayout_;
  std::uint64_t truncatedLayout_;
};

inline constexpr std::array floatFormats{
    Format(FloatFormat::F64, instructions::f64),
    Format(FloatFormat::F32, instructions::f32),
    Format(FloatFormat::F16, instructions::f16),
    Format(FloatFormat::BF16, {DataType::Kind::Float, 16, 7}),
    Format(FloatFormat::E4M3, instructions::e4m3),
    Format(FloatFormat::E5M2, {DataType::Kind::Float, 8, 2}),
};

inline const Format& formatNamed(FloatFormat name) {
  return floatFormats.at(static_cast<std::size_t>(name));
}

/// Of one element. A tf32 lies in its register as an f32 does.
inline const Format& formatOf(DataType type) {
  for (const Format& format : floatFormats)
    if (format.type.bits == type.bits && format.type.fractionBits == type.fractionBits)
      return format;
  return formatNamed(FloatFormat::F32);
}

} // namespace cureduce::emulator
