// Arithmetic on f16 and bf16, single or packed. It is done in doubles, and rounded once.
#include "oracle/emulator/instructions/float_format.h"

namespace cureduce::emulator::instructions {
namespace {
namespace half_family {

double operand(const Modifiers& m, Bits a) {
  return decode(m.type(), flushedIfAsked(m, m.type(), a));
}

Bits result(const Modifiers& m, double value) { return encodeFlushedResult(m, m.type(), value); }

/// An inexact sum gets an odd last bit, so that the next rounding cannot take it for a tie.
double sumRoundedToOdd(double a, double b) {
  const double sum = a + b;
  const double fromB = sum - a;
  const double error = (a - (sum - fromB)) + (b - fromB);
  if (!std::isfinite(sum) || error == 0 || (std::bit_cast<Bits>(sum) & 1) != 0)
    return sum;
  return std::nextafter(sum, error > 0 ? INFINITY : -INFINITY);
}

Bits add(const Modifiers& m, Bits a, Bits b) { return result(m, operand(m, a) + operand(m, b)); }
Bits subtract(const Modifiers& m, Bits a, Bits b) {
  return result(m, operand(m, a) - operand(m, b));
}
Bits multiply(const Modifiers& m, Bits a, Bits b) {
  return result(m, operand(m, a) * operand(m, b));
}

Bits multiplyAdd(const Modifiers& m, Bits a, Bits b, Bits c) {
  return result(m, sumRoundedToOdd(operand(m, a) * operand(m, b), operand(m, c)));
}

constexpr Row rows[] = {
    {"add.rn?.ftz?.sat?.<f16>", "0=00", halfwise<add>, floating},
    {"add.rn?.<bf16>", "0=00", halfwise<add>, floating},
    {"sub.rn?.ftz?.sat?.<f16>", "0=00", halfwise<subtract>, floating},
    {"sub.rn?.<bf16>", "0=00", halfwise<subtract>, floating},
    {"mul.rn?.ftz?.sat?.<f16>", "0=00", halfwise<multiply>, floating},
    {"mul.rn?.<bf16>", "0=00", halfwise<multiply>, floating},
    {"fma.rn.ftz?.sat|relu?.<f16>", "0=000", halfwise<multiplyAdd>, floating},
    {"fma.rn.relu?.<bf16>", "0=000", halfwise<multiplyAdd>, floating},
};

} // namespace half_family
} // namespace

Rows halfRows() { return half_family::rows; }

} // namespace cureduce::emulator::instructions
