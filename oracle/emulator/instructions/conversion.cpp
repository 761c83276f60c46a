// `cvt` between integers and floats of every width. An operand's register may be wider than its
// type.
#include "oracle/emulator/instructions/float_format.h"

#include <immintrin.h>

namespace cureduce::emulator::instructions {
namespace {
namespace conversion_family {

DataType target(const Modifiers& m) { return m.types[0]; }
DataType source(const Modifiers& m) { return m.types[1]; }

Bits resize(const Modifiers& m, Bits a) { return source(m).extend(a) & target(m).mask(); }

Bits saturate(const Modifiers& m, Bits a) {
  return saturated(target(m), wideValueOf(source(m), a));
}

/// ptxas refuses `.sat` where the target holds every value of the source.
bool canSaturate(const Modifiers& m) {
  if (source(m).isSigned() == target(m).isSigned())
    return target(m).bits < source(m).bits;
  return source(m).isSigned() || target(m).bits <= source(m).bits;
}

Bits packSaturated(const Modifiers& m, Bits a, Bits b) {
  return saturate(m, a) << target(m).bits | saturate(m, b);
}

Bits packSaturatedBelow(const Modifiers& m, Bits a, Bits b, Bits upper) {
  return (upper << 2 * target(m).bits | packSaturated(m, a, b)) & lowBits(32);
}

/// In a conversion, `.ftz` concerns only the side that is f32.
double sourceValue(const Modifiers& m, Bits a) {
  return decode(source(m), source(m) == f32 ? flushedIfAsked(m, f32, a) : a);
}

Bits targetBits(const Modifiers& m, double value) {
  return target(m) == f32 ? encodeFlushedResult(m, f32, value) : encodeResult(m, target(m), value);
}

double integralValue(const Modifiers& m, Bits a) {
  const double value = sourceValue(m, a);
  switch (m.rounding) {
  case Rounding::TowardZero:
    return std::trunc(value);
  case Rounding::Down:
    return std::floor(value);
  case Rounding::Up:
    return std::ceil(value);
  default:
    return std::nearbyint(value);
  }
}

Bits integerToFloat(const Modifiers& m, Bits a) {
  const Int128 value = wideValueOf(source(m), a);
  return encodeInteger(target(m), m.has(Sat) ? std::clamp<Int128>(value, 0, 1) : value, m.rounding);
}

Bits floatToInteger(const Modifiers& m, Bits a) {
  const double value = integralValue(m, a);
  if (std::isnan(value))
    return source(m) == f64 || target(m).bits == 64 ? target(m).topBit() : 0;
  if (std::abs(value) < 0x1p63)
    return saturated(target(m), static_cast<std::int64_t>(value));
  return saturated(target(m), static_cast<Int128>(std::clamp(value, -0x1p64, 0x1p64)));
}

Bits floatToFloat(const Modifiers& m, Bits a) { return targetBits(m, sourceValue(m, a)); }
Bits floatToIntegral(const Modifiers& m, Bits a) { return targetBits(m, integralValue(m, a)); }

/// A double's NaN keeps its sign and the top of its payload, and turns quiet.
Bits narrowDouble(const Modifiers& m, Bits a) {
  const DataType type = target(m);
  if (!isNan(f64, a) || m.has(Sat))
    return floatToFloat(m, a);
  const Bits payload = a >> (f64.fractionBits - type.fractionBits) & lowBits(type.fractionBits);
  return (a >> (64 - type.bits) & type.topBit()) | infinity(type) | smallestNormal(type) / 2 |
         payload;
}

/// Where both types have the same exponent, even a NaN keeps its bits.
Bits appendZeros(const Modifiers& m, Bits a) {
  return (a & source(m).mask()) << (target(m).bits - source(m).bits);
}

Bits packFloats(const Modifiers& m, Bits high, Bits low) {
  return floatToFloat(m, high) << target(m).bits | floatToFloat(m, low);
}

Bits convertBoth(const Modifiers& m, Bits a) { return packFloats(m, a >> source(m).bits, a); }

/// A tf32 sits in the upper bits of its register.
Bits toTf32(const Modifiers& m, Bits a) { return floatToFloat(m, a) << (32 - target(m).bits); }

/// `.rna` is made of integer arithmetic, which may turn a NaN into a number.
bool convertsNan(const Modifiers& m, Bits a) { return isNan(source(m), a); }

// The host does the commonest conversions itself.
float wordToSingle(const Modifiers& m, Bits a) { return static_cast<float>(valueOf(source(m), a)); }
double wordToDouble(const Modifiers& m, Bits a) {
  return static_cast<double>(valueOf(source(m), a));
}
double singleToDouble(const Modifiers&, float a) { return a; }
float halfToSingle(const Modifiers&, Bits a) { return _cvtsh_ss(static_cast<std::uint16_t>(a)); }

Bits singleToHalf(const Modifiers&, float a) {
  return std::isnan(a) ? canonicalNan(f16) : _cvtss_sh(a, _MM_FROUND_TO_NEAREST_INT);
}

Bits singleToWord(const Modifiers&, float a) {
  const double inRange = std::isnan(a) ? 0 : std::clamp<double>(a, INT32_MIN, INT32_MAX);
  return static_cast<std::uint32_t>(static_cast<std::int32_t>(inRange));
}

constexpr Row rows[] = {
    {"cvt.<anyint>.<anyint>", "0=1", lanewise<resize>, moves(1)},
    {"cvt.sat.<anyint>.<anyint>", "0=1", lanewise<saturate>, {.accepts = canSaturate}},
    {"cvt.pack.sat.u16|s16.s32", "w=11", lanewise<packSaturated>},
    {"cvt.pack.sat.u2|s2|u4|s4|u8|s8.s32.b32", "w=112", lanewise<packSaturatedBelow>},

    {"cvt.rn.f32.u8|s8|u16|s16|u32|s32", "0=1", lanewise<wordToSingle>},
    {"cvt.rn.f64.u8|s8|u16|s16|u32|s32", "0=1", lanewise<wordToDouble>},
    {"cvt.<round>.ftz?.sat?.f32.<anyint>", "0=1", lanewise<integerToFloat>},
    {"cvt.<round>.sat?.f16|f64.<anyint>", "0=1", lanewise<integerToFloat>},
    {"cvt.<round>.bf16.<anyint>", "0=1", lanewise<integerToFloat>},

    {"cvt.rzi.ftz?.s32.f32", "0=1", lanewise<singleToWord>, floating},
    {"cvt.<integral>.ftz?.sat?.<anyint>.f32", "0=1", lanewise<floatToInteger>, floating},
    {"cvt.<integral>.sat?.<anyint>.f16|f64", "0=1", lanewise<floatToInteger>, floating},
    {"cvt.<integral>.<anyint>.bf16", "0=1", lanewise<floatToInteger>, floating},

    {"cvt.<integral>.ftz?.sat?.f32.f32", "0=1", lanewise<floatToIntegral>, floating},
    {"cvt.<integral>.sat?.f16.f16", "0=1", lanewise<floatToIntegral>, floating},
    {"cvt.<integral>.sat?.f64.f64", "0=1", lanewise<floatToIntegral>, floating},
    {"cvt.<integral>.bf16.bf16", "0=1", lanewise<floatToIntegral>, floating},

    {"cvt.f64.f32", "0=1", lanewise<singleToDouble>, floating},
    {"cvt.f32.f16", "0=1", lanewise<halfToSingle>, floating},
    {"cvt.rn.f16.f32", "0=1", lanewise<singleToHalf>, floating},
    {"cvt.f32.f32", "0=1", lanewise<appendZeros>, floating},
    {"cvt.<round>?.f32.bf16", "0=1", lanewise<appendZeros>, floating},
    {"cvt.ftz?.sat?.f32.f16|f32", "0=1", lanewise<floatToFloat>, floating},
    {"cvt.ftz?.sat?.f64.f32", "0=1", lanewise<floatToFloat>, floating},
    {"cvt.sat?.f16|f64.f16", "0=1", lanewise<floatToFloat>, floating},
    {"cvt.sat?.f64.f64", "0=1", lanewise<floatToFloat>, floating},
    {"cvt.<round>?.ftz.f32.bf16", "0=1", lanewise<floatToFloat>, floating},
    {"cvt.<round>?.f64.bf16", "0=1", lanewise<floatToFloat>, floating},
    {"cvt.<round>.sat?.f16.f32", "0=1", lanewise<floatToFloat>, floating},
    // With `.rm` and `.rp`, the GPU ignores `.ftz`, against PTX.
    {"cvt.rn|rz.ftz.sat?.f16.f32", "0=1", lanewise<floatToFloat>, floating},
    {"cvt.<round>.ftz?.sat?.f32.f64", "0=1", lanewise<narrowDouble>, floating},
    {"cvt.<round>.sat?.f16.f64", "0=1", lanewise<narrowDouble>, floating},
    {"cvt.<round>.ftz?.bf16.f32", "0=1", lanewise<floatToFloat>, floating},
    {"cvt.<round>.bf16.f64", "0=1", lanewise<narrowDouble>, floating},
    {"cvt.bf16.bf16", "0=1", lanewise<floatToFloat>, floating},
    {"cvt.<round>?.bf16.f16", "0=1", lanewise<floatToFloat>, floating},
    {"cvt.<round>?.f16.bf16", "0=1", lanewise<floatToFloat>, floating},
    {"cvt.rn|rz.relu?.satfinite?.f16|bf16.f32", "0=1", lanewise<floatToFloat>, floating},

    {"cvt.rn|rz.relu?.satfinite?.f16x2|bf16x2.f32", "0=11", lanewise<packFloats>, floating},
    {"cvt.rn.satfinite.relu?.e4m3x2|e5m2x2.f32", "0=11", lanewise<packFloats>, floating},
    {"cvt.rn.satfinite.relu?.e4m3x2|e5m2x2.f16x2", "0=1", lanewise<convertBoth>, floating},
    {"cvt.rn.relu?.f16x2.e4m3x2|e5m2x2", "0=1", lanewise<convertBoth>, floating},
    {"cvt.rna.satfinite?.tf32.f32",
     "0=1",
     lanewise<toTf32>,
     {.floating = true, .unspecified = lanewise<convertsNan>}},
    {"cvt.rn|rz.relu?.tf32.f32", "0=1", lanewise<toTf32>, floating},
};

} // namespace conversion_family
} // namespace

Rows conversionRows() { return conversion_family::rows; }

} // namespace cureduce::emulator::instructions
