// Matrix products and transposes, which the lanes of a warp compute together.
#include "oracle/emulator/instructions/float_format.h"
#include "oracle/emulator/instructions/fragment.h"

namespace cureduce::emulator::instructions {
namespace {
namespace matrix_family {

/// Every element type, and every sum of integer products, is exact in a double.
using Grid = std::array<std::array<double, 64>, 64>;

double elementValue(const Fragment& fragment, Bits bits) {
  const DataType type = fragment.type;
  if (!type.isFloat())
    return static_cast<double>(valueOf(type, bits));
  return decode(type, bits >> (fragment.elementBits() - type.bits) & type.mask());
}

Bits elementBits(const Modifiers& m, DataType type, double value) {
  if (type.isFloat())
    return encode(type, value, Rounding::NearestEven);
  const auto integer = static_cast<std::int64_t>(value);
  return m.has(SatFinite) ? saturated(type, integer) : integer & type.mask();
}

/// Calls `visit(register, lane, shift, cell)` for each element.
void forEachElement(const Fragment& fragment, auto visit) {
  const unsigned perRegister = fragment.elementsPerRegister();
  for (unsigned element = 0; element < fragment.elements(); ++element) {
    const unsigned index = element / perRegister;
    const unsigned shift = element % perRegister * fragment.elementBits();
    const auto cells = fragment.cellsOf(element);
    for (unsigned lane = 0; lane < warpSize; ++lane)
      visit(index, lane, shift, cells[lane]);
  }
}

void gather(const Fragment& fragment, const Lanes* const* registers, Grid& grid) {
  forEachElement(fragment, [&](unsigned index, unsigned lane, unsigned shift, Cell cell) {
    grid[cell.row][cell.column] = elementValue(fragment, (*registers[index])[lane] >> shift);
  });
}

void product(const Operation& self, Lanes* const* results, const Lanes* const* operands) {
  const Modifiers& m = self.modifiers;
  const Product matrices = productOf(m);
  std::array<Grid, 3> grids;
  auto& [a, b, c] = grids;
  gather(matrices.a, operands, a);
  gather(matrices.b, operands + matrices.firstOfB, b);
  gather(matrices.c, operands + matrices.firstOfC, c);
  for (unsigned row = 0; row < m.m; ++row)
    for (unsigned step = 0; step < m.k; ++step)
      for (unsigned column = 0; column < m.n; ++column)
        c[row][column] = std::fma(a[row][step], b[step][column], c[row][column]);
  forEachElement(matrices.d, [&](unsigned index, unsigned lane, unsigned shift, Cell cell) {
    Bits& result = (*results[index])[lane];
    result = (shift == 0 ? 0 : result) | elementBits(m, matrices.d.type, c[cell.row][cell.column])
                                             << shift;
  });
}

void transpose(const Operation&, Lanes* const* results, const Lanes* const* operands) {
  const auto element = [&](unsigned row, unsigned column) {
    return (*operands[0])[row * 4 + column / 2] >> (column % 2 * 16) & 0xffff;
  };
  for (unsigned lane = 0; lane < warpSize; ++lane)
    (*results[0])[lane] = element(lane % 4 * 2, lane / 4) | element(lane % 4 * 2 + 1, lane / 4)
                                                                << 16;
}

bool hasOneOperandType(const Modifiers& m) { return m.types[1] == m.types[2]; }

constexpr Traits integers{.warpWide = true};
constexpr Traits likeIntegers{.warpWide = true, .accepts = hasOneOperandType};
/// PTX leaves the order and the rounding of the sum open.
constexpr Traits floats{.approximate = true, .floating = true, .warpWide = true};

constexpr Row rows[] = {
    {"mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16", "ww=wwwww", product, floats},
    {"mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16", "ww=wwwwwwww", product, floats},
    {"mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32", "ffff=wwwffff", product, floats},
    {"mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32", "ffff=wwwwwwffff", product, floats},
    {"mma.sync.aligned.m16n8k8.row.col.f32.bf16.bf16.f32", "ffff=wwwffff", product, floats},
    {"mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32", "ffff=wwwwwwffff", product, floats},
    {"mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32", "ffff=wwwffff", product, floats},
    {"mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32", "ffff=wwwwwwffff", product, floats},
    {"mma.sync.aligned.m16n8k32.row.col.f32.e4m3|e5m2.e4m3|e5m2.f32", "ffff=wwwwwwffff", product,
     floats},
    {"mma.sync.aligned.m16n8k32.row.col.f16.e4m3|e5m2.e4m3|e5m2.f16", "ww=wwwwwwww", product,
     floats},
    {"mma.sync.aligned.m8n8k4.row.col.rn?.f64.f64.f64.f64", "dd=dddd", product, floats},
    {"mma.sync.aligned.m16n8k4.row.col.rn?.f64.f64.f64.f64", "dddd=ddddddd", product, floats},
    {"mma.sync.aligned.m16n8k8.row.col.rn?.f64.f64.f64.f64", "dddd=dddddddddd", product, floats},
    {"mma.sync.aligned.m16n8k16.row.col.rn?.f64.f64.f64.f64", "dddd=dddddddddddddddd", product,
     floats},
    {"mma.sync.aligned.m8n8k16.row.col.satfinite?.s32.s8|u8.s8|u8.s32", "ww=wwww", product,
     integers},
    {"mma.sync.aligned.m16n8k16.row.col.satfinite?.s32.s8|u8.s8|u8.s32", "wwww=wwwwwww", product,
     integers},
    {"mma.sync.aligned.m16n8k32.row.col.satfinite?.s32.s8|u8.s8|u8.s32", "wwww=wwwwwwwwww", product,
     integers},
    {"mma.sync.aligned.m8n8k32.row.col.satfinite?.s32.s4|u4.s4|u4.s32", "ww=wwww", product,
     integers},
    {"mma.sync.aligned.m16n8k32.row.col.satfinite?.s32.s4|u4.s4|u4.s32", "wwww=wwwwwww", product,
     integers},
    {"mma.sync.aligned.m16n8k64.row.col.satfinite?.s32.s4|u4.s4|u4.s32", "wwww=wwwwwwwwww", product,
     integers},

    {"wmma.mma.sync.aligned.row|col.row|col.<tile>.f16.f16", "wwww=wwwwwwwwwwwwwwwwwwww", product,
     floats},
    {"wmma.mma.sync.aligned.row|col.row|col.<tile>.f16.f32", "wwww=wwwwwwwwwwwwwwwwffffffff",
     product, floats},
    {"wmma.mma.sync.aligned.row|col.row|col.<tile>.f32.f16", "ffffffff=wwwwwwwwwwwwwwwwwwww",
     product, floats},
    {"wmma.mma.sync.aligned.row|col.row|col.<tile>.f32.f32", "ffffffff=wwwwwwwwwwwwwwwwffffffff",
     product, floats},
    {"wmma.mma.sync.aligned.row|col.row|col.m16n16k16.f32.bf16.bf16.f32",
     "ffffffff=wwwwwwwwffffffff", product, floats},
    {"wmma.mma.sync.aligned.row|col.row|col.m32n8k16.f32.bf16.bf16.f32",
     "ffffffff=wwwwwwwwwwffffffff", product, floats},
    {"wmma.mma.sync.aligned.row|col.row|col.m8n32k16.f32.bf16.bf16.f32",
     "ffffffff=wwwwwwwwwwffffffff", product, floats},
    {"wmma.mma.sync.aligned.row|col.row|col.m16n16k8.f32.tf32.tf32.f32",
     "ffffffff=wwwwwwwwffffffff", product, floats},
    {"wmma.mma.sync.aligned.row|col.row|col.m8n8k4.rn?.f64.f64.f64.f64", "dd=dddd", product,
     floats},
    {"wmma.mma.sync.aligned.row|col.row|col.m16n16k16.s32.s8|u8.s8|u8.s32.satfinite?",
     "wwwwwwww=wwwwwwwwwwww", product, likeIntegers},
    {"wmma.mma.sync.aligned.row|col.row|col.m32n8k16.s32.s8|u8.s8|u8.s32.satfinite?",
     "wwwwwwww=wwwwwwwwwwwww", product, likeIntegers},
    {"wmma.mma.sync.aligned.row|col.row|col.m8n32k16.s32.s8|u8.s8|u8.s32.satfinite?",
     "wwwwwwww=wwwwwwwwwwwww", product, likeIntegers},

    {"movmatrix.sync.aligned.m8n8.trans.b16",
     "w=w",
     transpose,
     {.flow = Operation::Flow::Moves, .warpWide = true}},
};

} // namespace matrix_family
} // namespace

Rows matrixRows() { return matrix_family::rows; }

} // namespace cureduce::emulator::instructions
