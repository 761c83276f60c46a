// Comparisons of every type, into predicates or into numbers, and the classes of floats.
#include "oracle/emulator/instructions/float_format.h"

#include <functional>

namespace cureduce::emulator::instructions {
namespace {
namespace comparison_family {

/// 1 where the comparison holds for two ranks.
Bits holds(const Modifiers& m, std::int64_t a, std::int64_t b) {
  const Bits relation = a < b ? Less : a > b ? Greater : Equal;
  return (m.relations & relation) != 0 ? 1 : 0;
}

Bits compareFloats(const Modifiers& m, DataType type, Bits a, Bits b) {
  if (isNan(type, a) || isNan(type, b))
    return (m.relations & Unordered) != 0 ? 1 : 0;
  return holds(m, floatRank(type, flushedIfAsked(m, type, a)),
               floatRank(type, flushedIfAsked(m, type, b)));
}

Bits compare(const Modifiers& m, DataType type, Bits a, Bits b) {
  return type.isFloat() ? compareFloats(m, type, a, b) : holds(m, type.rank(a), type.rank(b));
}

Bits combine(const Modifiers& m, Bits truth, Bits other) {
  if (m.has(And))
    return truth & other;
  return m.has(Or) ? truth | other : truth ^ other;
}

template <class Order>
bool testIntegers(const Modifiers& m, Bits a, Bits b) {
  return Order{}(m.type().rank(a), m.type().rank(b));
}
Bits testFloats(const Modifiers& m, Bits a, Bits b) { return compareFloats(m, m.type(), a, b); }

template <class Real>
bool testOnHost(const Modifiers& m, Real a, Real b) {
  return (m.relations & (a < b ? Less : a > b ? Greater : a == b ? Equal : Unordered)) != 0;
}

/// The second predicate is the opposite of the first, or for a packed type that of the upper
/// halves.
Pair testCombined(const Modifiers& m, Bits a, Bits b, Bits other) {
  const Bits first = compare(m, m.type(), a, b);
  const Bits second = m.type().packed ? compare(m, m.type(), a >> 16, b >> 16) : first ^ 1;
  return {combine(m, first, other), combine(m, second, other)};
}

Pair testBoth(const Modifiers& m, Bits a, Bits b) { return testCombined(m, a, b, 0); }

/// Truth is 1.0 in a float, and all ones in an integer.
Bits setCombined(const Modifiers& m, Bits a, Bits b, Bits other) {
  const DataType result = m.types[0];
  const DataType source = m.types[1];
  const Bits truth = result.isFloat() ? one(result) : source.packed ? source.mask() : result.mask();
  const Bits low = truth * combine(m, compare(m, source, a, b), other);
  return source.packed ? low | truth * combine(m, compare(m, source, a >> 16, b >> 16), other) << 16
                       : low;
}

Bits set(const Modifiers& m, Bits a, Bits b) { return setCombined(m, a, b, 0); }

bool isFinite(const Modifiers& m, Bits a) { return magnitudeOf(m.type(), a) < infinity(m.type()); }
bool isInfinite(const Modifiers& m, Bits a) {
  return magnitudeOf(m.type(), a) == infinity(m.type());
}
bool isNumber(const Modifiers& m, Bits a) { return !isNan(m.type(), a); }
bool isNotANumber(const Modifiers& m, Bits a) { return isNan(m.type(), a); }
bool isSubnormal(const Modifiers& m, Bits a) { return flushed(m.type(), a) != a; }
/// For PTX, zero is normal.
bool isNormal(const Modifiers& m, Bits a) { return isFinite(m, a) && !isSubnormal(m, a); }

constexpr Row rows[] = {
    {"setp.eq.<bits>|<int>", "p=00", lanewise<testIntegers<std::equal_to<>>>},
    {"setp.ne.<bits>|<int>", "p=00", lanewise<testIntegers<std::not_equal_to<>>>},
    {"setp.lt.<int>", "p=00", lanewise<testIntegers<std::less<>>>},
    {"setp.le.<int>", "p=00", lanewise<testIntegers<std::less_equal<>>>},
    {"setp.gt.<int>", "p=00", lanewise<testIntegers<std::greater<>>>},
    {"setp.ge.<int>", "p=00", lanewise<testIntegers<std::greater_equal<>>>},
    {"setp.lo.<unsigned>", "p=00", lanewise<testIntegers<std::less<>>>},
    {"setp.ls.<unsigned>", "p=00", lanewise<testIntegers<std::less_equal<>>>},
    {"setp.hi.<unsigned>", "p=00", lanewise<testIntegers<std::greater<>>>},
    {"setp.hs.<unsigned>", "p=00", lanewise<testIntegers<std::greater_equal<>>>},
    {"setp.<floatorder>.ftz?.f32", "p=00", lanewise<testOnHost<float>>, floating},
    {"setp.<floatorder>.f64", "p=00", lanewise<testOnHost<double>>, floating},
    {"setp.<floatorder>.ftz?.f16", "p=00", lanewise<testFloats>, floating},
    {"setp.<floatorder>.bf16", "p=00", lanewise<testFloats>, floating},

    {"setp.eq|ne.<bits>", "pp=00", lanewisePair<testBoth>},
    {"setp.<order>.<int>", "pp=00", lanewisePair<testBoth>},
    {"setp.lo|ls|hi|hs.<unsigned>", "pp=00", lanewisePair<testBoth>},
    {"setp.<floatorder>.ftz?.f16x2|f32", "pp=00", lanewisePair<testBoth>, floating},
    {"setp.<floatorder>.bf16x2|f64", "pp=00", lanewisePair<testBoth>, floating},

    {"setp.eq|ne.<logic>.<bits>", "p=00p", lanewisePair<testCombined>},
    {"setp.<order>.<logic>.<int>", "p=00p", lanewisePair<testCombined>},
    {"setp.lo|ls|hi|hs.<logic>.<unsigned>", "p=00p", lanewisePair<testCombined>},
    {"setp.<floatorder>.<logic>.ftz?.f16|f32", "p=00p", lanewisePair<testCombined>, floating},
    {"setp.<floatorder>.<logic>.bf16|f64", "p=00p", lanewisePair<testCombined>, floating},

    {"setp.eq|ne.<logic>.<bits>", "pp=00p", lanewisePair<testCombined>},
    {"setp.<order>.<logic>.<int>", "pp=00p", lanewisePair<testCombined>},
    {"setp.lo|ls|hi|hs.<logic>.<unsigned>", "pp=00p", lanewisePair<testCombined>},
    {"setp.<floatorder>.<logic>.ftz?.f16x2|f32", "pp=00p", lanewisePair<testCombined>, floating},
    {"setp.<floatorder>.<logic>.bf16x2|f64", "pp=00p", lanewisePair<testCombined>, floating},

    {"set.eq|ne.<word>|f32.<bits>", "0=11", lanewise<set>},
    {"set.<order>.<word>|f32.<int>", "0=11", lanewise<set>},
    {"set.lo|ls|hi|hs.<word>|f32.<unsigned>", "0=11", lanewise<set>},
    {"set.<floatorder>.ftz?.<word>|f16|f32.f32", "0=11", lanewise<set>, floating},
    {"set.<floatorder>.bf16.f16|f32", "0=11", lanewise<set>, floating},
    {"set.<floatorder>.<word>|f16|bf16|f32.f64", "0=11", lanewise<set>, floating},
    {"set.<floatorder>.ftz?.<word>|s16|u16|f16.f16", "0=11", lanewise<set>, floating},
    {"set.<floatorder>.ftz?.<word>|f16x2.f16x2", "0=11", lanewise<set>, floating},
    {"set.<floatorder>.<word>|s16|u16|bf16.bf16", "0=11", lanewise<set>, floating},
    {"set.<floatorder>.<word>|bf16x2.bf16x2", "0=11", lanewise<set>, floating},

    {"set.eq|ne.<logic>.<word>|f32.<bits>", "0=11p", lanewise<setCombined>},
    {"set.<order>.<logic>.<word>|f32.<int>", "0=11p", lanewise<setCombined>},
    {"set.<floatorder>.<logic>.ftz?.<word>|f32.f32", "0=11p", lanewise<setCombined>, floating},
    {"set.<floatorder>.<logic>.<word>|f32.f64", "0=11p", lanewise<setCombined>, floating},

    {"testp.finite.f32|f64", "p=0", lanewise<isFinite>},
    {"testp.infinite.f32|f64", "p=0", lanewise<isInfinite>},
    {"testp.number.f32|f64", "p=0", lanewise<isNumber>},
    {"testp.notanumber.f32|f64", "p=0", lanewise<isNotANumber>},
    {"testp.normal.f32|f64", "p=0", lanewise<isNormal>},
    {"testp.subnormal.f32|f64", "p=0", lanewise<isSubnormal>},
};

} // namespace comparison_family
} // namespace

Rows comparisonRows() { return comparison_family::rows; }

} // namespace cureduce::emulator::instructions
