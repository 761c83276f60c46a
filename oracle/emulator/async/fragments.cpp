#include "oracle/emulator/async/fragments.h"

#include "oracle/emulator/checks/propagation.h"

namespace cureduce::emulator {
namespace {

/// Each four bits of metadata place the elements of one chunk: two of four, or one of two tf32.
struct Chunks {
  explicit Chunks(const Fragment& fragment)
      : elements(fragment.elementBits() == 32 ? 1 : 2), inRow(fragment.k / elements),
        areBytes(fragment.elementBits() == 8) {}

  /// The lane that has a chunk's metadata, and its first bit there.
  std::pair<unsigned, unsigned> placeOf(unsigned row, unsigned chunk, unsigned selector) const {
    const unsigned group = row % 8 * 4;
    if (areBytes)
      return {group + (selector * 2 + chunk / 8 * 2 + row / 8) % 4, chunk % 8 * 4};
    return {group + (selector * (inRow / 4) + chunk / 4) % 4, row / 8 * 16 + chunk % 4 * 4};
  }

  unsigned elements;
  unsigned inRow;
  bool areBytes;
};

} // namespace

void addProduct(Machine& machine, const Form& form, llvm::ArrayRef<Register> a,
                llvm::ArrayRef<Register> b, std::span<Register> sums) {
  const Product product = productOf(form.operation.modifiers);
  while (!a.empty()) {
    llvm::SmallVector<const Register*, 10> operands;
    for (unsigned count = product.a.registers(); count > 0; --count)
      operands.push_back(&a.consume_front());
    for (unsigned count = product.b.registers(); count > 0; --count)
      operands.push_back(&b.consume_front());
    llvm::append_range(operands, llvm::make_pointer_range(sums));
    const std::span<Register> storage = machine.spareRegisters(sums.size());
    const llvm::SmallVector<Register*, 4> results(llvm::make_pointer_range(storage));
    llvm::SmallVector<const Lanes*, 10> values;
    llvm::SmallVector<Lanes*, 4> resultValues;
    for (const Register* operand : operands)
      values.push_back(&operand->values);
    for (Register* result : results)
      resultValues.push_back(&result->values);
    form.operation.compute(form.operation, resultValues.data(), values.data());
    if (machine.followsTags())
      propagate(machine, form, operands, results);
    std::ranges::swap_ranges(storage, sums);
    machine.outcome.steps += stepsOf(form.operation.modifiers) * warpSize;
  }
}

Registers denseFrom(Machine& machine, const Fragment& fragment, llvm::ArrayRef<Register> sparse,
                    const Register& metadata, unsigned selector) {
  const Chunks chunks(fragment);
  const unsigned bits = fragment.elementBits();
  const unsigned perRegister = fragment.elementsPerRegister();
  const Tags marks = machine.marksOfDeciding(metadata, "has sparse metadata");
  std::vector<Scalar> cells(std::size_t{2} * fragment.m * fragment.k);
  for (unsigned element = 0; element < fragment.elements(); ++element)
    for (const auto [lane, position] : llvm::enumerate(fragment.cellsOf(element))) {
      const auto [row, column] = position;
      const unsigned chunk = column / chunks.elements;
      const auto [owner, shift] = chunks.placeOf(row, chunk, selector);
      const unsigned places = metadata.values[owner] >> shift & 0xf;
      const unsigned place = chunks.elements == 1 ? places / 2 % 2 : places >> column % 2 * 2 & 3;
      Scalar& cell = cells[row * 2 * fragment.k + chunk * 2 * chunks.elements + place];
      cell = sparse[element / perRegister].at(lane).part(element % perRegister * bits, bits);
      cell.tags |= marks[owner] | (places % 4 == places / 4 ? Undefined : 0);
    }
  Registers dense(std::size_t{2} * fragment.registers());
  for (unsigned element = 0; element < 2 * fragment.elements(); ++element)
    for (const auto [lane, position] : llvm::enumerate(fragment.cellsOf(element))) {
      const auto [row, column] = position;
      const Scalar& cell = cells[(row * 2 + element / fragment.elements()) * fragment.k + column];
      Register& holder = dense[element / perRegister];
      holder.set(lane, holder.at(lane).joined(cell, element % perRegister * bits));
    }
  return dense;
}

} // namespace cureduce::emulator
