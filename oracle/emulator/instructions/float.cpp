// Correctly rounded arithmetic on f32 and f64, which the host does, and the signs and order of all
// floats.
#include "oracle/emulator/instructions/float_format.h"

#include <immintrin.h>

namespace cureduce::emulator::instructions {
namespace {
namespace float_family {

template <class Real>
Real add(const Modifiers&, Real a, Real b) {
  return a + b;
}
template <class Real>
Real subtract(const Modifiers&, Real a, Real b) {
  return a - b;
}
template <class Real>
Real multiply(const Modifiers&, Real a, Real b) {
  return a * b;
}
template <class Real>
Real multiplyAdd(const Modifiers&, Real a, Real b, Real c) {
  return std::fma(a, b, c);
}
template <class Real>
Real divide(const Modifiers&, Real a, Real b) {
  return a / b;
}
template <class Real>
Real reciprocal(const Modifiers&, Real a) {
  return 1 / a;
}
template <class Real>
Real squareRoot(const Modifiers&, Real a) {
  return std::sqrt(a);
}

unsigned hostRounding(Rounding rounding) {
  switch (rounding) {
  case Rounding::TowardZero:
    return _MM_ROUND_TOWARD_ZERO;
  case Rounding::Down:
    return _MM_ROUND_DOWN;
  case Rounding::Up:
    return _MM_ROUND_UP;
  default:
    return _MM_ROUND_NEAREST;
  }
}

/// The host flushes the same results as the GPU. Out of line, so that no arithmetic moves across
/// the changes of mode.
[[gnu::noinline]] void computeInMode(Operation::Compute compute, const Operation& self,
                                     Lanes* const* results, const Lanes* const* operands) {
  const Modifiers& m = self.modifiers;
  const unsigned usual = _mm_getcsr();
  _mm_setcsr(usual | hostRounding(m.rounding) | (m.has(Ftz) ? _MM_FLUSH_ZERO_ON : 0));
  compute(self, results, operands);
  _mm_setcsr(usual);
}

template <auto Function>
void rounded(const Operation& self, Lanes* const* results, const Lanes* const* operands) {
  if (self.modifiers.rounding == Rounding::NearestEven && !self.modifiers.has(Ftz))
    lanewise<Function>(self, results, operands);
  else
    computeInMode(lanewise<Function>, self, results, operands);
}

Bits withSign(const Modifiers& m, Bits a, Bits sign) {
  const DataType type = m.type();
  if (isNan(type, a))
    return type == f64 ? a : canonicalNan(type);
  return magnitudeOf(type, flushedIfAsked(m, type, a)) | (sign & type.topBit());
}

Bits absolute(const Modifiers& m, Bits a) { return withSign(m, a, 0); }
Bits negate(const Modifiers& m, Bits a) { return withSign(m, a, ~a); }

Bits copySign(const Modifiers& m, Bits sign, Bits a) {
  return magnitudeOf(m.type(), a) | (sign & m.type().topBit());
}

/// `min` or `max`. Negative zero is the smaller zero, and a NaN loses unless `.NaN` says otherwise.
template <bool Larger>
Bits extreme(const Modifiers& m, Bits a, Bits b) {
  const DataType type = m.type();
  if (m.has(NaN) ? isNan(type, a) || isNan(type, b) : isNan(type, a) && isNan(type, b))
    return canonicalNan(type);
  const Bits xorSign = (a ^ b) & type.topBit();
  const auto prepared = [&](Bits x) {
    return flushedIfAsked(m, type, m.has(XorSign) ? magnitudeOf(type, x) : x);
  };
  const auto rank = [&](Bits x) { return floatRank(type, x) - (x & type.topBit() ? 1 : 0); };
  a = prepared(a);
  b = prepared(b);
  const bool takesB = isNan(type, a) || (!isNan(type, b) && (rank(a) < rank(b)) == Larger);
  return (takesB ? b : a) | (m.has(XorSign) ? xorSign : 0);
}

constexpr auto minimum = extreme<false>;
constexpr auto maximum = extreme<true>;

constexpr Row rows[] = {
    {"add.<round>?.ftz?.sat?.f32", "0=00", rounded<add<float>>, floating},
    {"sub.<round>?.ftz?.sat?.f32", "0=00", rounded<subtract<float>>, floating},
    {"mul.<round>?.ftz?.sat?.f32", "0=00", rounded<multiply<float>>, floating},
    {"fma|mad.<round>.ftz?.sat?.f32", "0=000", rounded<multiplyAdd<float>>, floating},
    {"div.<round>.ftz?.f32", "0=00", rounded<divide<float>>, floating},
    {"rcp.<round>.ftz?.f32", "0=0", rounded<reciprocal<float>>, floating},
    {"sqrt.<round>.ftz?.f32", "0=0", rounded<squareRoot<float>>, floating},

    {"add.<round>?.f64", "0=00", rounded<add<double>>, floating},
    {"sub.<round>?.f64", "0=00", rounded<subtract<double>>, floating},
    {"mul.<round>?.f64", "0=00", rounded<multiply<double>>, floating},
    {"fma|mad.<round>.f64", "0=000", rounded<multiplyAdd<double>>, floating},
    {"div.<round>.f64", "0=00", rounded<divide<double>>, floating},
    {"rcp.<round>.f64", "0=0", rounded<reciprocal<double>>, floating},
    {"sqrt.<round>.f64", "0=0", rounded<squareRoot<double>>, floating},

    {"abs.ftz?.f32", "0=0", lanewise<absolute>, floating},
    {"abs.f64", "0=0", lanewise<absolute>, floating},
    {"abs.ftz?.<f16>", "0=0", halfwise<absolute>, floating},
    {"abs.<bf16>", "0=0", halfwise<absolute>, floating},
    {"neg.ftz?.f32", "0=0", lanewise<negate>, floating},
    {"neg.f64", "0=0", lanewise<negate>, floating},
    {"neg.ftz?.<f16>", "0=0", halfwise<negate>, floating},
    {"neg.<bf16>", "0=0", halfwise<negate>, floating},
    {"copysign.f32|f64", "0=00", lanewise<copySign>, moves(2)},

    {"min.ftz?.NaN?.f32", "0=00", lanewise<minimum>, floating},
    {"min.ftz?.NaN?.xorsign.abs.f32", "0=00", lanewise<minimum>, floating},
    {"min.f64", "0=00", lanewise<minimum>, floating},
    {"min.ftz?.NaN?.<f16>", "0=00", halfwise<minimum>, floating},
    {"min.ftz?.NaN?.xorsign.abs.<f16>", "0=00", halfwise<minimum>, floating},
    {"min.NaN?.<bf16>", "0=00", halfwise<minimum>, floating},
    {"min.NaN?.xorsign.abs.<bf16>", "0=00", halfwise<minimum>, floating},
    {"max.ftz?.NaN?.f32", "0=00", lanewise<maximum>, floating},
    {"max.ftz?.NaN?.xorsign.abs.f32", "0=00", lanewise<maximum>, floating},
    {"max.f64", "0=00", lanewise<maximum>, floating},
    {"max.ftz?.NaN?.<f16>", "0=00", halfwise<maximum>, floating},
    {"max.ftz?.NaN?.xorsign.abs.<f16>", "0=00", halfwise<maximum>, floating},
    {"max.NaN?.<bf16>", "0=00", halfwise<maximum>, floating},
    {"max.NaN?.xorsign.abs.<bf16>", "0=00", halfwise<maximum>, floating},
};

} // namespace float_family
} // namespace

Rows floatRows() { return float_family::rows; }

} // namespace cureduce::emulator::instructions
