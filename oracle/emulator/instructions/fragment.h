// Where the elements of a matrix lie in the registers of a warp, for `mma` and `wmma`.
#pragma once

#include "oracle/emulator/instructions/modifiers.h"

namespace cureduce::emulator {

/// In D = A * B + C, A is m by k, B is k by n, and the accumulators C and D are m by n.
enum class Matrix { A, B, Accumulator };

struct Cell {
  unsigned row;
  unsigned column;
};

/// The share of one matrix that each lane holds. Elements fill its registers from the low bits up.
struct Fragment {
  Matrix matrix;
  unsigned m, n, k;
  DataType type;

  unsigned rows() const { return matrix == Matrix::B ? k : m; }
  unsigned columns() const { return matrix == Matrix::A ? k : n; }
  /// A tf32 takes 32.
  unsigned elementBits() const { return type.bits == 19 ? 32 : type.bits; }
  unsigned elementsPerRegister() const { return elementBits() < 32 ? 32 / elementBits() : 1; }
  /// For each lane. The f16 operands of `wmma` have 16 whatever the shape: the further ones repeat
  /// these.
  unsigned elements() const { return rows() * columns() / 32; }
  unsigned registers() const { return elements() / elementsPerRegister(); }

  /// For each lane. Takes any `element`, and wraps around at `elements()`.
  std::array<Cell, 32> cellsOf(unsigned element) const;
};

/// The matrices of an `mma` or a `wmma.mma`, and where each starts among the operands.
struct Product {
  Fragment a, b, c, d;
  unsigned firstOfB, firstOfC;
};

Product productOf(const Modifiers& modifiers);

/// What an instruction counts for in each lane. A product counts each of its multiplications.
inline std::uint32_t stepsOf(const Modifiers& modifiers) {
  return std::max(1U, unsigned{modifiers.m} * modifiers.n * modifiers.k / 32);
}

} // namespace cureduce::emulator
