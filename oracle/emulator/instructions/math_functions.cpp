#include "oracle/emulator/instructions/math_functions.h"

#include <cmath>
#include <numbers>

namespace cureduce::emulator {

double Span::largest() const { return std::max(std::abs(low), std::abs(high)); }
double Span::smallest() const {
  return low <= 0 && high >= 0 ? 0 : std::min(std::abs(low), std::abs(high));
}

namespace {
namespace math_table {

using Call = MathFunction::Call;
using enum MathFunction::Shape;
using std::numbers::pi;

template <double (*Function)(double)>
double unary(const double* x) {
  return Function(x[0]);
}
template <double (*Function)(double, double)>
double binary(const double* x) {
  return Function(x[0], x[1]);
}
template <double (*Function)(const double*)>
double oneOver(const double* x) {
  return 1 / Function(x);
}
double identity(const double* x) { return x[0]; }
double quotient(const double* x) { return x[0] / x[1]; }
double norm3(const double* x) { return std::hypot(std::hypot(x[0], x[1]), x[2]); }
double norm4(const double* x) { return std::hypot(norm3(x), x[3]); }
double scaled(const double* x) { return std::ldexp(x[0], int(std::clamp(x[1], -1e4, 1e4))); }
/// The rounding of the argument would cost a double hundreds of ulps in the tail.
double normalDistribution(const double* x) {
  return double(std::erfc(-x[0] / std::numbers::sqrt2_v<long double>) / 2);
}

constexpr StatedError unstated{.absolute = INFINITY};

template <int Count>
StatedError ulps(const Call& call) {
  return call.type.bits == 64 ? unstated : StatedError{Count};
}

StatedError ofFastDivision(const Call& call) {
  const Span divisor = call.arguments[1];
  const bool isSpecial = divisor.largest() == 0 || std::isinf(divisor.smallest());
  return isSpecial || (divisor.smallest() >= 0x1p-126 && divisor.largest() <= 0x1p126)
             ? StatedError{2}
             : unstated;
}

/// Beyond 200 the result is zero or infinite, with any error in the exponent.
double exponentOf(const Call& call) { return std::min(call.arguments[0].largest(), 200.0); }
StatedError ofFastExp(const Call& call) { return {2 + 1.173 * exponentOf(call)}; }
StatedError ofFastExp10(const Call& call) { return {2 + 2.97 * exponentOf(call)}; }

StatedError ofFastLog(const Call&) { return {3, std::exp2(-21.41)}; }
StatedError ofFastLog2(const Call&) { return {2, 0x1p-22}; }
/// The guide states 2^-24, which is less than the error of `lg2` allows.
StatedError ofFastLog10(const Call&) { return {3, 0x1p-23}; }

StatedError ofFastWave(const Call& call) {
  const double angle = call.arguments[0].largest();
  return angle <= 2 * pi     ? StatedError{.absolute = std::exp2(-20.5)}
         : angle <= 100 * pi ? StatedError{.absolute = std::exp2(-14.7)}
                             : unstated;
}

/// It divides the fast sine by the fast cosine.
StatedError ofFastTan(const Call& call) {
  const double error = ofFastWave(call).absolute;
  const double tangent = call.result.largest();
  const double cosine = 1 / std::hypot(1, tangent);
  return cosine > 2 * error ? StatedError{3, error * (1 + tangent) / (cosine - error)} : unstated;
}

StatedError ofFastTanh(const Call& call) {
  if (call.type.bits == 16)
    return {.absolute = call.type.fractionBits == 10 ? std::exp2(-10.987) : 0x1p-8};
  return {0x1p-11 / 0x1p-23};
}

/// It is `exp2(y * log2(x))`, with fast functions.
StatedError ofFastPow(const Call& call) {
  const Span base = call.arguments[0];
  if (base.largest() == 0 && !std::signbit(base.low) && call.arguments[1].smallest() > 0)
    return {};
  const double logarithm = Span{std::log2(base.low), std::log2(base.high)}.largest();
  const double inExponent = call.arguments[1].largest() * (0x1p-22 + 0x1p-21 * logarithm);
  return base.low > 0 && inExponent < 0.25 ? StatedError{2 + (std::exp2(inExponent) - 1) / 0x1p-23}
                                           : unstated;
}

/// `pow(x, n)` may be `pow` itself, or multiplications that each round.
StatedError ofRepeatedProduct(const Call& call) {
  const double factors = call.arguments[1].largest();
  const double least = call.type.bits == 32 ? 0x1p-126 : 0x1p-1022;
  // The power may overflow before it is inverted.
  const bool isTiny = call.arguments[1].low < 0 && call.result.smallest() < least;
  return factors < 1e5 ? StatedError{factors, isTiny ? least : 0} : unstated;
}

StatedError ofBessel(const Call& call) {
  const double absolute = call.type.bits == 32 ? 2.2e-6 : 5e-12;
  return {.absolute = call.arguments[0].largest() < 8 ? 0 : absolute};
}

StatedError ofLogGamma(const Call& call) {
  const double x = call.arguments[0].low;
  return x > -23.0001 && x < -2.2637 ? unstated : StatedError{};
}

constexpr MathFunction functions[] = {
    {"fdivide", 0, 0, quotient, ofFastDivision},
    {"rcp", 0, 0, oneOver<identity>, ulps<1>},
    {"sqrt", 0, 0, unary<std::sqrt>, ulps<1>},
    {"rsqrt", 2, 1, oneOver<unary<std::sqrt>>, ulps<2>},
    {"frsqrt_rn", 0, 0, oneOver<unary<std::sqrt>>},
    {"cbrt", 1, 1, unary<std::cbrt>},
    {"rcbrt", 1, 1, oneOver<unary<std::cbrt>>},
    {"hypot", 3, 2, binary<std::hypot>},
    {"rhypot", 2, 1, oneOver<binary<std::hypot>>},
    {"norm3d", 3, 2, norm3},
    {"rnorm3d", 2, 1, oneOver<norm3>},
    {"norm4d", 3, 2, norm4},
    {"rnorm4d", 2, 1, oneOver<norm4>},

    {"exp", 2, 1, unary<std::exp>, ofFastExp},
    {"exp2", 2, 1, unary<std::exp2>, ulps<2>},
    {"exp10", 2, 1, unary<::exp10>, ofFastExp10},
    {"expm1", 1, 1, unary<std::expm1>},
    {"log", 1, 1, unary<std::log>, ofFastLog},
    {"log2", 1, 1, unary<std::log2>, ofFastLog2},
    {"log10", 2, 1, unary<std::log10>, ofFastLog10},
    {"log1p", 1, 1, unary<std::log1p>},
    {"pow", 4, 2, binary<std::pow>, ofFastPow, Power},
    {"powi", 4, 2, binary<std::pow>, ofFastPow, Power, 1, ofRepeatedProduct},

    {"sin", 2, 2, nullptr, ofFastWave, Wave},
    {"cos", 2, 2, nullptr, ofFastWave, Wave},
    {"sinpi", 1, 2, nullptr, nullptr, Wave, 3.15},
    {"cospi", 1, 2, nullptr, nullptr, Wave, 3.15},
    {"tan", 4, 2, unary<std::tan>, ofFastTan, Sawtooth},
    {"asin", 2, 2, unary<std::asin>},
    {"acos", 2, 2, unary<std::acos>},
    {"atan", 2, 2, unary<std::atan>},
    {"atan2", 3, 2, binary<std::atan2>},
    {"sinh", 3, 2, unary<std::sinh>},
    {"cosh", 2, 1, unary<std::cosh>},
    {"tanh", 2, 1, unary<std::tanh>, ofFastTanh},
    {"asinh", 3, 3, unary<std::asinh>},
    {"acosh", 4, 3, unary<std::acosh>},
    {"atanh", 3, 2, unary<std::atanh>},

    {"erf", 2, 2, unary<std::erf>},
    {"erfc", 4, 5, unary<std::erfc>},
    {"normcdf", 5, 5, normalDistribution},
    {"erfinv", 2, 5, nullptr, nullptr, Irregular},
    {"erfcinv", 4, 6, nullptr, nullptr, Irregular},
    {"erfcx", 4, 4, nullptr, nullptr, Irregular},
    {"normcdfinv", 5, 8, nullptr, nullptr, Irregular},
    {"tgamma", 5, 10, nullptr, nullptr, Irregular},
    {"lgamma", 6, 4, nullptr, nullptr, Irregular, 1, ofLogGamma},
    {"j0", 9, 7, nullptr, nullptr, Wave, 1, ofBessel},
    {"j1", 9, 7, nullptr, nullptr, Wave, 1, ofBessel},
    {"y0", 9, 7, nullptr, nullptr, Irregular, 1, ofBessel},
    {"y1", 9, 7, nullptr, nullptr, Irregular, 1, ofBessel},
    {"cyl_bessel_i0", 6, 6, nullptr, nullptr, Irregular},
    {"cyl_bessel_i1", 6, 6, nullptr, nullptr, Irregular},

    // These are exact, though the library builds them from steps that are not.
    {"fmod", 0, 0, binary<std::fmod>, nullptr, Sawtooth},
    {"remainder", 0, 0, binary<std::remainder>, nullptr, Sawtooth},
    {"remquo", 0, 0, nullptr, nullptr, Irregular},
    {"ldexp", 0, 0, scaled},
    {"scalbn", 0, 0, scaled},
};

} // namespace math_table
} // namespace

const MathFunction* mathFunctionNamed(std::string_view name) {
  const auto* found = std::ranges::find(math_table::functions, name, &MathFunction::name);
  return found == std::end(math_table::functions) ? nullptr : found;
}

} // namespace cureduce::emulator
