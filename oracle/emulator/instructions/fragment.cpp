#include "oracle/emulator/instructions/fragment.h"

namespace cureduce::emulator {
namespace {

/// A matrix is cut into tiles of 8 rows, of which 4 neighbouring lanes share each row, holding
/// `run` elements apiece. Tiles go down the matrix first, in bands of up to 16 rows.
Cell tiled(unsigned rows, unsigned columns, unsigned run, unsigned lane, unsigned element) {
  const unsigned tile = element / run;
  const unsigned down = std::min(rows / 8, 2U);
  const unsigned across = columns / (4 * run);
  const unsigned tileRow = tile / (down * across) * down + tile % down;
  const unsigned tileColumn = tile / down % across;
  return {tileRow * 8 + lane / 4, (tileColumn * 4 + lane % 4) * run + element % run};
}

Cell transposed(Cell cell) { return {cell.column, cell.row}; }

} // namespace

Cell Fragment::cellOf(unsigned lane, unsigned element) const {
  element %= elements();
  const unsigned run = matrix == Matrix::Accumulator ? 2 : elementsPerRegister();
  // A wide product is computed as the transpose of a tall one.
  const bool wide = n > m;
  switch (matrix) {
  case Matrix::A:
    return tiled(m, k, run, lane, element);
  case Matrix::B: {
    if (wide)
      return transposed(tiled(n, k, run, lane, element));
    const unsigned perStrip = k / 4;
    const Cell cell = transposed(tiled(8, k, run, lane, element % perStrip));
    return {cell.row, cell.column + element / perStrip * 8};
  }
  case Matrix::Accumulator:
    return wide ? transposed(tiled(n, m, run, lane, element)) : tiled(m, n, run, lane, element);
  }
  __builtin_unreachable();
}

Product productOf(const Modifiers& m) {
  // The `wmma` of f16 names only the types of D and C, and takes eight registers for each factor.
  constexpr DataType half{DataType::Kind::Float, 16, 10};
  const bool ofHalves = m.types[2].bits == 0;
  const auto types = ofHalves ? std::array{m.types[0], half, half, m.types[1]} : m.types;
  const auto fragment = [&](Matrix matrix, DataType type) {
    return Fragment{matrix, m.m, m.n, m.k, type};
  };
  const Fragment a = fragment(Matrix::A, types[1]);
  const Fragment b = fragment(Matrix::B, types[2]);
  return {a,
          b,
          fragment(Matrix::Accumulator, types[3]),
          fragment(Matrix::Accumulator, types[0]),
          ofHalves ? 8 : a.registers(),
          ofHalves ? 16 : a.registers() + b.registers()};
}

} // namespace cureduce::emulator
