// Integer arithmetic. Widths and signs are masks, so one vectorised loop serves every type.
#include "oracle/emulator/instructions/lanewise.h"

namespace cureduce::emulator::instructions {
namespace {
namespace integer_family {

Bits add(const Modifiers& m, Bits a, Bits b) { return (a + b) & m.type().mask(); }
Bits subtract(const Modifiers& m, Bits a, Bits b) { return (a - b) & m.type().mask(); }
Bits negate(const Modifiers& m, Bits a) { return subtract(m, 0, a); }
Bits absolute(const Modifiers& m, Bits a) { return a & m.type().signBit() ? negate(m, a) : a; }

Bits addSaturating(const Modifiers& m, Bits a, Bits b) {
  return saturated(m.type(), valueOf(m.type(), a) + valueOf(m.type(), b));
}

Bits subtractSaturating(const Modifiers& m, Bits a, Bits b) {
  return saturated(m.type(), valueOf(m.type(), a) - valueOf(m.type(), b));
}

Bits multiplyLow(const Modifiers& m, Bits a, Bits b) { return a * b & m.type().mask(); }

Bits multiplyWide(const Modifiers& m, Bits a, Bits b) {
  return m.type().extend(a) * m.type().extend(b) & lowBits(2 * m.type().bits);
}

Bits multiplyHigh(const Modifiers& m, Bits a, Bits b) { return highProduct(m.type(), a, b); }

/// From 32-bit halves, as vector code has no wider product.
Bits multiplyHighLong(const Modifiers& m, Bits a, Bits b) {
  constexpr Bits half = lowBits(32);
  const Bits first = (a >> 32) * (b & half) + ((a & half) * (b & half) >> 32);
  const Bits second = (a & half) * (b >> 32) + (first & half);
  const Bits high = (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
  return high - (a & m.type().signBit() ? b : 0) - (b & m.type().signBit() ? a : 0);
}

/// Up to 32 bits, the whole product fits a vector lane.
Bits multiplyHighNarrow(const Modifiers& m, Bits a, Bits b) {
  return multiplyWide(m, a, b) >> m.type().bits;
}

Bits multiply24(const Modifiers& m, Bits a, Bits b) {
  const std::int64_t product = partOf(m.type(), a, 24, 0) * partOf(m.type(), b, 24, 0);
  return (product >> (m.has(Hi) ? 16 : 0)) & m.type().mask();
}

template <auto Multiply, auto Add = add>
Bits multiplyAdd(const Modifiers& m, Bits a, Bits b, Bits c) {
  return Add(m, Multiply(m, a, b), c);
}

Bits multiplyAddWide(const Modifiers& m, Bits a, Bits b, Bits c) {
  return (multiplyWide(m, a, b) + c) & lowBits(2 * m.type().bits);
}

/// By zero, the answer is the one that Hopper gives.
Bits divide(const Modifiers& m, Bits a, Bits b) {
  const DataType type = m.type();
  if (b == 0)
    return type.mask();
  const Bits quotient = absolute(m, a) / absolute(m, b);
  return (a ^ b) & type.signBit() ? negate(m, quotient) : quotient;
}

Bits remainder(const Modifiers& m, Bits a, Bits b) {
  return b == 0 ? m.type().mask() : subtract(m, a, divide(m, a, b) * b);
}

bool dividesByZero(const Modifiers&, Bits, Bits b) { return b == 0; }

Bits minimum(const Modifiers& m, Bits a, Bits b) {
  return m.type().rank(a) < m.type().rank(b) ? a : b;
}
Bits maximum(const Modifiers& m, Bits a, Bits b) {
  return m.type().rank(a) < m.type().rank(b) ? b : a;
}

template <auto Choose>
Bits rectified(const Modifiers& m, Bits a, Bits b) {
  return maximum(m, Choose(m, a, b), 0);
}

Bits addDistance(const Modifiers& m, Bits a, Bits b, Bits c) {
  return add(m, maximum(m, a, b) - minimum(m, a, b), c);
}

/// The parts of `a` times as many bytes of `b`.
template <unsigned Parts>
Bits dotProduct(const Modifiers& m, Bits a, Bits b, Bits c) {
  const unsigned firstByte = m.has(Hi) ? 2 : 0;
  for (unsigned part = 0; part < Parts; ++part)
    c += partOf(m.types[0], a, 32 / Parts, part) * partOf(m.types[1], b, 8, firstByte + part);
  return c & lowBits(32);
}

constexpr Traits division{.unspecified = lanewise<dividesByZero>};

constexpr Row rows[] = {
    {"add.<int>", "0=00", lanewise<add>, upward},
    {"add.s16x2|u16x2", "0=00", halfwise<add>, upward},
    {"add.sat.s32", "0=00", lanewise<addSaturating>},
    {"sub.<int>", "0=00", lanewise<subtract>, upward},
    {"sub.sat.s32", "0=00", lanewise<subtractSaturating>},
    {"neg.<signed>", "0=0", lanewise<negate>, upward},
    {"abs.<signed>", "0=0", lanewise<absolute>},
    {"mul.lo.<int>", "0=00", lanewise<multiplyLow>, upward},
    {"mul.hi.s16|u16|<word>", "0=00", lanewise<multiplyHighNarrow>},
    {"mul.hi.s64|u64", "0=00", lanewise<multiplyHighLong>},
    {"mul.wide.s16|u16", "w=00", lanewise<multiplyWide>, upward},
    {"mul.wide.<word>", "l=00", lanewise<multiplyWide>, upward},
    {"mul24.lo|hi.<word>", "0=00", lanewise<multiply24>},
    {"mad.lo.<int>", "0=000", lanewise<multiplyAdd<multiplyLow>>, upward},
    {"mad.hi.<int>", "0=000", lanewise<multiplyAdd<multiplyHigh>>},
    {"mad.hi.sat.s32", "0=000", lanewise<multiplyAdd<multiplyHigh, addSaturating>>},
    {"mad.wide.s16|u16", "w=00w", lanewise<multiplyAddWide>, upward},
    {"mad.wide.<word>", "l=00l", lanewise<multiplyAddWide>, upward},
    {"mad24.lo|hi.<word>", "0=000", lanewise<multiplyAdd<multiply24>>},
    {"mad24.hi.sat.s32", "0=000", lanewise<multiplyAdd<multiply24, addSaturating>>},
    {"div.<int>", "0=00", lanewise<divide>, division},
    {"rem.<int>", "0=00", lanewise<remainder>, division},
    {"min.<int>", "0=00", lanewise<minimum>},
    {"min.s16x2|u16x2", "0=00", halfwise<minimum>},
    {"min.relu.s32", "0=00", lanewise<rectified<minimum>>},
    {"min.relu.s16x2", "0=00", halfwise<rectified<minimum>>},
    {"max.<int>", "0=00", lanewise<maximum>},
    {"max.s16x2|u16x2", "0=00", halfwise<maximum>},
    {"max.relu.s32", "0=00", lanewise<rectified<maximum>>},
    {"max.relu.s16x2", "0=00", halfwise<rectified<maximum>>},
    {"sad.<int>", "0=000", lanewise<addDistance>},
    {"dp4a.<word>.<word>", "w=01w", lanewise<dotProduct<4>>},
    {"dp2a.lo|hi.<word>.<word>", "w=01w", lanewise<dotProduct<2>>},
};

} // namespace integer_family
} // namespace

Rows integerRows() { return integer_family::rows; }

} // namespace cureduce::emulator::instructions
