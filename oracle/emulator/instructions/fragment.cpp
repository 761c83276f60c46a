#include "oracle/emulator/instructions/fragment.h"

namespace cureduce::emulator {
namespace {

using Cells = std::array<Cell, 32>;

/// A matrix is cut into tiles of 8 rows, of which 4 neighbouring lanes share each row, holding
/// `run` elements apiece. Tiles go down the matrix first, in bands of up to 16 rows.
Cells tiled(unsigned rows, unsigned columns, unsigned run, unsigned element) {
  const unsigned tile = element / run;
  const unsigned down = std::min(rows / 8, 2U);
  const unsigned across = columns / (4 * run);
  const unsigned tileRow = tile / (down * across) * down + tile % down;
  const unsigned tileColumn = tile / down % across;
  const Cell first{tileRow * 8, tileColumn * 4 * run + element % run};
  Cells cells;
  for (unsigned lane = 0; lane < cells.size(); ++lane)
    cells[lane] = {first.row + lane / 4, first.column + lane % 4 * run};
  return cells;
}

Cells transposed(Cells cells, unsigned firstColumn = 0) {
  for (Cell& cell : cells)
    cell = {cell.column, firstColumn + cell.row};
  return cells;
}

} // namespace

Cells Fragment::cellsOf(unsigned element) const {
  element %= elements();
  const unsigned run = matrix == Matrix::Accumulator ? 2 : elementsPerRegister();
  // A wide product is computed as the transpose of a tall one.
  const bool wide = n > m;
  switch (matrix) {
  case Matrix::A:
    return tiled(m, k, run, element);
  case Matrix::B: {
    if (wide)
      return transposed(tiled(n, k, run, element));
    const unsigned perStrip = k / 4;
    return transposed(tiled(8, k, run, element % perStrip), element / perStrip * 8);
  }
  case Matrix::Accumulator:
    return wide ? transposed(tiled(n, m, run, element)) : tiled(m, n, run, element);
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
