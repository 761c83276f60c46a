// Turns a function of one lane's values into an `Operation::Compute`.
#pragma once

#include "oracle/emulator/instructions/table.h"
#include "oracle/emulator/instructions/widest_vectors.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace cureduce::emulator::instructions {

/// What one lane of a register holds.
using Bits = std::uint64_t;
using Int128 = __int128;
using enum Modifier;

/// What a function with two results returns.
struct Pair {
  Bits first;
  Bits second;
};

constexpr Bits lowBits(Bits count) { return count >= 64 ? ~Bits{0} : (Bits{1} << count) - 1; }

/// The integer that `bits` stand for. It must not be a u64 of 2^63 or more.
constexpr std::int64_t valueOf(DataType type, Bits bits) {
  return static_cast<std::int64_t>(type.extend(bits));
}

/// Part `index` of a register that is cut into parts of `bits` bits, with the sign of `type`.
constexpr std::int64_t partOf(DataType type, Bits value, unsigned bits, unsigned index) {
  return valueOf({type.kind, static_cast<std::uint8_t>(bits)}, value >> (bits * index));
}

/// The integer that `bits` stand for, of any type.
constexpr Int128 wideValueOf(DataType type, Bits bits) {
  return type.isSigned() ? Int128{valueOf(type, bits)} : Int128{bits & type.mask()};
}

/// The upper half of the whole product.
constexpr Bits highProduct(DataType type, Bits a, Bits b) {
  const auto product = static_cast<unsigned __int128>(wideValueOf(type, a)) * wideValueOf(type, b);
  return static_cast<Bits>(product >> type.bits) & type.mask();
}

/// The integer of `type` that is nearest to `value`.
constexpr Bits saturated(DataType type, Int128 value) {
  const Int128 lowest = -Int128{type.signBit()};
  return static_cast<Bits>(std::clamp(value, lowest, lowest + type.mask())) & type.mask();
}

namespace detail {

inline float flushed(const Modifiers& m, float value) {
  const float limit = m.has(Ftz) ? std::numeric_limits<float>::min() : 0;
  return std::abs(value) < limit ? std::copysign(0.0F, value) : value;
}

template <class Value>
Value fromLane(const Modifiers& m, Bits bits) {
  if constexpr (std::is_same_v<Value, float>)
    return flushed(m, std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  else
    return std::bit_cast<Value>(bits);
}

inline Bits toLane(const Modifiers&, Bits bits) { return bits; }
inline Bits toLane(const Modifiers&, bool truth) { return truth ? 1 : 0; }
inline Bits toLane(const Modifiers&, double value) { return std::bit_cast<Bits>(value); }
inline Bits toLane(const Modifiers& m, float value) {
  if (m.has(Sat))
    value = value > 0 ? std::min(value, 1.0F) : 0;
  return std::isnan(value) ? 0x7fffffff : std::bit_cast<std::uint32_t>(flushed(m, value));
}

template <auto Function>
struct Caller;

template <class Result, class... Values, Result (*Function)(const Modifiers&, Values...)>
struct Caller<Function> {
  /// Calls the function on what `operand(0)`, `operand(1)` and so on give.
  [[gnu::always_inline]] static Result call(const Modifiers& m, auto operand) {
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      [[clang::always_inline]] return Function(m, fromLane<Values>(m, operand(Index))...);
    }(std::index_sequence_for<Values...>{});
  }
};

/// `__restrict` lets the loop become vector code with no test for overlap.
template <auto Function>
void eachLane(const Modifiers* modifiers, Bits* __restrict result, const Lanes* const* operands) {
  const Modifiers& m = *modifiers;
  for (unsigned lane = 0; lane < warpSize; ++lane)
    result[lane] =
        toLane(m, Caller<Function>::call(m, [&](auto index) { return (*operands[index])[lane]; }));
}

} // namespace detail

/// `Function` takes the modifiers, then each operand as `Bits`, `float` or `double`. It returns one
/// of those or a `bool`. For a `float`, `.ftz`, `.sat` and the GPU's one NaN are seen to here.
template <auto Function>
void lanewise(const Operation& self, Lanes* const* results, const Lanes* const* operands) {
  withWidestVectors<detail::eachLane<Function>>(&self.modifiers, results[0]->data(), operands);
}

/// For a function that returns a `Pair`. A row may leave out the second result.
template <auto Function>
void lanewisePair(const Operation& self, Lanes* const* results, const Lanes* const* operands) {
  for (unsigned lane = 0; lane < warpSize; ++lane) {
    const Pair pair = detail::Caller<Function>::call(
        self.modifiers, [&](auto index) { return (*operands[index])[lane]; });
    (*results[0])[lane] = pair.first;
    if (self.results.size() > 1)
      (*results[1])[lane] = pair.second;
  }
}

/// For a function of 16-bit values, which a packed type applies to both halves of its registers.
template <auto Function>
void halfwise(const Operation& self, Lanes* const* results, const Lanes* const* operands) {
  const unsigned width = self.modifiers.type().packed ? 32 : 16;
  results[0]->fill(0);
  for (unsigned shift = 0; shift < width; shift += 16)
    for (unsigned lane = 0; lane < warpSize; ++lane) {
      const auto half = [&](auto index) { return (*operands[index])[lane] >> shift & 0xffff; };
      (*results[0])[lane] |= detail::Caller<Function>::call(self.modifiers, half) << shift;
    }
}

} // namespace cureduce::emulator::instructions
