// Logic, shifts, bit-fields and the counting of bits.
#include "oracle/emulator/instructions/lanewise.h"

namespace cureduce::emulator::instructions {
namespace {
namespace bits_family {

constexpr Bits noSuchBit = 0xffffffff;

Bits bitAnd(const Modifiers&, Bits a, Bits b) { return a & b; }
Bits bitOr(const Modifiers&, Bits a, Bits b) { return a | b; }
Bits bitXor(const Modifiers&, Bits a, Bits b) { return a ^ b; }
Bits bitNot(const Modifiers& m, Bits a) { return a ^ m.type().mask(); }
bool isZero(const Modifiers&, Bits a) { return a == 0; }

Bits lookUp3(const Modifiers& m, Bits a, Bits b, Bits c, Bits table) {
  Bits result = 0;
  for (unsigned entry = 0; entry < 8; ++entry)
    result |=
        (entry & 4 ? a : ~a) & (entry & 2 ? b : ~b) & (entry & 1 ? c : ~c) & -(table >> entry & 1);
  return result & m.type().mask();
}

Pair lookUp3AndTest(const Modifiers& m, Bits a, Bits b, Bits c, Bits table, Bits other) {
  const Bits result = lookUp3(m, a, b, c, table);
  const Bits any = result != 0 ? 1 : 0;
  return {result, m.has(And) ? any & other : any | other};
}

Bits shiftLeft(const Modifiers& m, Bits a, Bits count) {
  return (count < 64 ? a << count : 0) & m.type().mask();
}

Bits shiftRight(const Modifiers&, Bits a, Bits count) { return count < 64 ? a >> count : 0; }

/// AVX2 has no arithmetic shift of 64 bits, so a negative number is shifted as its complement.
Bits shiftRightSigned(const Modifiers& m, Bits a, Bits count) {
  const Bits fill = a & m.type().topBit() ? m.type().mask() : 0;
  return shiftRight(m, a ^ fill, count) ^ fill;
}

/// A count of bits under `.wrap` or `.clamp`.
Bits limited(const Modifiers& m, Bits count) {
  return m.has(Wrap) ? count & 31 : std::min<Bits>(count, 32);
}

Bits funnelLeft(const Modifiers& m, Bits low, Bits high, Bits count) {
  return (high << 32 | low) << limited(m, count) >> 32;
}

Bits funnelRight(const Modifiers& m, Bits low, Bits high, Bits count) {
  return (high << 32 | low) >> limited(m, count) & lowBits(32);
}

Bits extractField(const Modifiers& m, Bits a, Bits start, Bits length) {
  const DataType type = m.type();
  start &= 0xff;
  length &= 0xff;
  if (length == 0)
    return 0;
  const Bits shifted = type.isSigned() ? shiftRightSigned(m, a, start) : shiftRight(m, a, start);
  return partOf(type, shifted, std::min<Bits>(length, type.bits), 0) & type.mask();
}

Bits insertField(const Modifiers& m, Bits field, Bits into, Bits start, Bits length) {
  const Bits place = shiftLeft(m, lowBits(length & 0xff), start & 0xff);
  return (into & ~place) | (shiftLeft(m, field, start & 0xff) & place);
}

Bits fieldMask(const Modifiers& m, Bits start, Bits length) {
  return shiftLeft(m, lowBits(limited(m, length)), limited(m, start));
}

Bits extendLowBits(const Modifiers& m, Bits a, Bits length) {
  return extractField(m, a, 0, limited(m, length));
}

Bits reverse(const Modifiers& m, Bits a) {
  return __builtin_bitreverse64(a) >> (64 - m.type().bits);
}
Bits countOnes(const Modifiers&, Bits a) { return std::popcount(a); }
Bits countLeadingZeros(const Modifiers& m, Bits a) { return m.type().bits - std::bit_width(a); }

/// The highest bit that differs from the sign.
Bits findHighest(const Modifiers& m, Bits a) {
  const Bits width = std::bit_width(a & m.type().signBit() ? bitNot(m, a) : a);
  if (width == 0)
    return noSuchBit;
  return m.has(ShiftAmount) ? m.type().bits - width : width - 1;
}

/// The nth set bit from `base` on, downwards for a negative `nth`.
Bits findNth(const Modifiers&, Bits mask, Bits base, Bits nth) {
  const std::int64_t offset = static_cast<std::int32_t>(nth);
  if (offset == 0)
    return base < 32 && (mask >> base & 1) ? base : noSuchBit;
  std::int64_t left = std::abs(offset);
  for (Bits place = base; place < 32; place += offset > 0 ? 1 : -1)
    if ((mask >> place & 1) && --left == 0)
      return place;
  return noSuchBit;
}

bool searchIsOutside(const Modifiers&, Bits, Bits base, Bits nth) {
  return base > 31 || nth == Bits{1} << 31;
}

/// PTX restricts both to a byte. The 32-bit forms ignore the other bits, but the 64-bit ones do
/// not.
bool extractsOutside(const Modifiers&, Bits, Bits start, Bits length) {
  return (start | length) > 0xff;
}
bool insertsOutside(const Modifiers& m, Bits, Bits into, Bits start, Bits length) {
  return extractsOutside(m, into, start, length);
}

constexpr Row rows[] = {
    {"and.pred|<bits>", "0=00", lanewise<bitAnd>, {.flow = Operation::Flow::And}},
    {"or.pred|<bits>", "0=00", lanewise<bitOr>, {.flow = Operation::Flow::Or}},
    {"xor.pred|<bits>", "0=00", lanewise<bitXor>, bitwise},
    {"not.pred|<bits>", "0=0", lanewise<bitNot>, bitwise},
    {"cnot.<bits>", "0=0", lanewise<isZero>},
    {"lop3.b32", "0=0000", lanewise<lookUp3>, bitwise},
    {"lop3.and|or.b32", "0p=0000p", lanewisePair<lookUp3AndTest>},
    {"shl.<bits>", "0=0w", lanewise<shiftLeft>, moves(1)},
    {"shr.<bits>|<unsigned>", "0=0w", lanewise<shiftRight>, moves(1)},
    {"shr.<signed>", "0=0w", lanewise<shiftRightSigned>, moves(1)},
    {"shf.l.wrap|clamp.b32", "0=00w", lanewise<funnelLeft>, moves(2)},
    {"shf.r.wrap|clamp.b32", "0=00w", lanewise<funnelRight>, moves(2)},
    {"bfe.<word>", "0=0ww", lanewise<extractField>, moves(1)},
    {"bfe.s64|u64", "0=0ww", lanewise<extractField>, moves(1, lanewise<extractsOutside>)},
    {"bfi.b32", "0=00ww", lanewise<insertField>, moves(2)},
    {"bfi.b64", "0=00ww", lanewise<insertField>, moves(2, lanewise<insertsOutside>)},
    {"bmsk.wrap|clamp.b32", "0=ww", lanewise<fieldMask>},
    {"szext.wrap|clamp.<word>", "0=0w", lanewise<extendLowBits>, moves(1)},
    {"brev.b32|b64", "0=0", lanewise<reverse>, moves(1)},
    {"popc.b32|b64", "w=0", lanewise<countOnes>},
    {"clz.b32|b64", "w=0", lanewise<countLeadingZeros>},
    {"bfind.shiftamt?.<wide>", "w=0", lanewise<findHighest>},
    {"fns.b32", "0=0wW", lanewise<findNth>, {.unspecified = lanewise<searchIsOutside>}},
};

} // namespace bits_family
} // namespace

Rows bitRows() { return bits_family::rows; }

} // namespace cureduce::emulator::instructions
