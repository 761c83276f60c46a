// The `.approx` and `.full` instructions. The emulator gives the nearest value, and the special
// cases that PTX lists; the hardware's last bits come from tables that are not public.
#include "oracle/emulator/instructions/float_format.h"

namespace cureduce::emulator::instructions {
namespace {
namespace approximate_family {

double reciprocal(double a) { return 1 / a; }
double squareRoot(double a) { return std::sqrt(a); }
double reciprocalRoot(double a) { return 1 / std::sqrt(a); }
double sine(double a) { return std::sin(a); }
double cosine(double a) { return std::cos(a); }
double logarithm(double a) { return std::log2(a); }
double power(double a) { return std::exp2(a); }
double hyperbolicTangent(double a) { return std::tanh(a); }

template <auto Function>
float ofSingle(const Modifiers&, float a) {
  return static_cast<float>(Function(a));
}

template <auto Function>
Bits ofAnyFloat(const Modifiers& m, Bits a) {
  const DataType type = m.type();
  return encodeFlushedResult(m, type, Function(decode(type, flushedIfAsked(m, type, a))));
}

/// These seeds for Newton's method read and write only the upper word of a double.
template <auto Function>
Bits ofUpperWord(const Modifiers& m, Bits a) {
  constexpr DataType upperWord{DataType::Kind::Float, 32, 20};
  const double value = Function(decode(f64, flushed(upperWord, a >> 32) << 32));
  return flushed(upperWord, encodeResult(m, upperWord, value)) << 32;
}

float divide(const Modifiers&, float a, float b) { return a / b; }

/// It multiplies by a reciprocal, which is flushed to zero for a huge divisor.
float divideQuickly(const Modifiers&, float a, float b) {
  return std::abs(b) > 0x1p126F ? a * std::copysign(0.0F, b) : a / b;
}

constexpr Row rows[] = {
    {"div.approx.ftz?.f32", "0=00", lanewise<divideQuickly>, approximate},
    {"div.full.ftz?.f32", "0=00", lanewise<divide>, approximate},
    {"rcp.approx.ftz?.f32", "0=0", lanewise<ofSingle<reciprocal>>, approximate},
    {"rcp.approx.ftz.f64", "0=0", lanewise<ofUpperWord<reciprocal>>, approximate},
    {"sqrt.approx.ftz?.f32", "0=0", lanewise<ofSingle<squareRoot>>, approximate},
    {"rsqrt.approx.ftz?.f32", "0=0", lanewise<ofSingle<reciprocalRoot>>, approximate},
    {"rsqrt.approx.f64", "0=0", lanewise<ofAnyFloat<reciprocalRoot>>, approximate},
    {"rsqrt.approx.ftz.f64", "0=0", lanewise<ofUpperWord<reciprocalRoot>>, approximate},
    {"sin.approx.ftz?.f32", "0=0", lanewise<ofSingle<sine>>, approximate},
    {"cos.approx.ftz?.f32", "0=0", lanewise<ofSingle<cosine>>, approximate},
    {"lg2.approx.ftz?.f32", "0=0", lanewise<ofSingle<logarithm>>, approximate},
    {"ex2.approx.ftz?.f32", "0=0", lanewise<ofSingle<power>>, approximate},
    {"ex2.approx.<f16>", "0=0", halfwise<ofAnyFloat<power>>, approximate},
    {"ex2.approx.ftz.<bf16>", "0=0", halfwise<ofAnyFloat<power>>, approximate},
    {"tanh.approx.f32", "0=0", lanewise<ofSingle<hyperbolicTangent>>, approximate},
    {"tanh.approx.<f16>|<bf16>", "0=0", halfwise<ofAnyFloat<hyperbolicTangent>>, approximate},
};

} // namespace approximate_family
} // namespace

Rows approximateRows() { return approximate_family::rows; }

} // namespace cureduce::emulator::instructions
