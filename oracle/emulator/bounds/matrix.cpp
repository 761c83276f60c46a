// Matrix products of floats. PTX leaves open the order of each sum, its rounding, and whether
// subnormal inputs count. So each addition may err by a whole ulp of the sum of the magnitudes.
#include "oracle/emulator/bounds/bounds.h"
#include "oracle/emulator/bounds/floats.h"

namespace cureduce::emulator {
namespace {

/// A matrix of intervals, each as its middle and half its width.
class IntervalMatrix {
public:
  IntervalMatrix(const Fragment& fragment, Operands registers)
      : columns_(fragment.columns()), middles_(std::size_t{fragment.rows()} * columns_),
        radii_(middles_.size()) {
    const Format& format = formatOf(fragment.type);
    const unsigned perRegister = fragment.elementsPerRegister();
    // The low bits of a tf32 are ignored.
    const std::uint64_t kept = ~lowBits(fragment.elementBits() - fragment.type.bits);
    for (unsigned element = 0; element < fragment.elements(); ++element) {
      const unsigned shift = element % perRegister * fragment.elementBits();
      const Register& holder = *registers[element / perRegister];
      const auto cells = fragment.cellsOf(element);
      for (unsigned lane = 0; lane < warpSize; ++lane) {
        const Scalar bits = holder.at(lane);
        const Ends ends = bits.ends >> shift;
        const Interval interval =
            format.withFlushed(format.intervalOf(bits.value >> shift & kept, ends & kept));
        const double low =
            format.fits(bits.value >> shift, ends) ? format.value(interval.low) : NAN;
        const double high = interval.isPoint() ? low : format.value(interval.high);
        const std::size_t index = cells[lane].row * columns_ + cells[lane].column;
        middles_[index] = low / 2 + high / 2;
        radii_[index] = high / 2 - low / 2;
      }
    }
  }

  const double* middles(unsigned row) const { return &middles_[row * columns_]; }
  const double* radii(unsigned row) const { return &radii_[row * columns_]; }

private:
  std::size_t columns_;
  std::vector<double> middles_;
  std::vector<double> radii_;
};

/// One row of A * B + C, without rounding.
struct RowOfSums {
  static constexpr unsigned mostColumns = 32;
  std::array<double, mostColumns> middles;
  std::array<double, mostColumns> radii;
  std::array<double, mostColumns> magnitudes;

  RowOfSums(const IntervalMatrix& a, const IntervalMatrix& b, const IntervalMatrix& c,
            const Modifiers& shape, unsigned row) {
    for (unsigned column = 0; column < shape.n; ++column) {
      middles[column] = c.middles(row)[column];
      radii[column] = c.radii(row)[column];
      magnitudes[column] = std::abs(middles[column]);
    }
    for (unsigned step = 0; step < shape.k; ++step) {
      const double middle = a.middles(row)[step];
      const double radius = a.radii(row)[step];
      const double* otherMiddles = b.middles(step);
      const double* otherRadii = b.radii(step);
      for (unsigned column = 0; column < shape.n; ++column) {
        const double product = middle * otherMiddles[column];
        middles[column] += product;
        magnitudes[column] += std::abs(product);
        radii[column] += (std::abs(middle) + radius) * otherRadii[column] +
                         radius * std::abs(otherMiddles[column]);
      }
    }
  }
};

/// The error of one addition, relative to the sum of the magnitudes.
double epsilonOf(const Product& product) {
  // PTX promises single precision for fp8 too, but Ada's tensor cores keep 13 bits of such sums.
  if (product.a.type.bits == 8)
    return 0x1p-13;
  // The host's own sum errs as much as one of doubles does.
  return formatOf(product.d.type).epsilon() + 0x1p-52;
}

} // namespace

void boundMatrixProduct(const Machine& machine, const Form& form, Operands operands,
                        Results results) {
  const Modifiers& shape = form.operation.modifiers;
  const Product product = productOf(shape);
  const IntervalMatrix a(product.a, operands);
  const IntervalMatrix b(product.b, operands.drop_front(product.firstOfB));
  const IntervalMatrix c(product.c, operands.drop_front(product.firstOfC));
  std::vector<RowOfSums> rows;
  rows.reserve(shape.m);
  for (unsigned row = 0; row < shape.m; ++row)
    rows.emplace_back(a, b, c, shape, row);

  DataType type = product.d.type;
  type.packed = product.d.elementsPerRegister() == 2;
  const Format& format = formatOf(type);
  const double roundings = shape.k + 2;
  const double epsilon = epsilonOf(product);
  const double underflow = format.value(format.smallestNormal());
  for (auto [index, result] : llvm::enumerate(results)) {
    Floats floats(*result, type);
    for (auto [half, part] : llvm::enumerate(floats.parts()))
      for (const auto [lane, cell] :
           llvm::enumerate(product.d.cellsOf(index * floats.parts().size() + half))) {
        const auto [row, column] = cell;
        const RowOfSums& sums = rows[row];
        const double most = sums.magnitudes[column] + sums.radii[column];
        const double radius =
            sums.radii[column] + (most == 0 ? 0 : roundings * (epsilon * most + underflow));
        const Interval interval{format.nearest(sums.middles[column] - radius),
                                format.nearest(sums.middles[column] + radius)};
        if (!std::isfinite(format.value(format.nearest(most + radius))))
          floats.open |= laneBit(lane);
        part.set(lane, most == 0 ? Interval{-1, 0} : part.at(lane).with(interval));
      }
    giveBounds(machine, floats, *result);
  }
}

} // namespace cureduce::emulator
