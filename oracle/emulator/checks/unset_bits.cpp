#include "oracle/emulator/checks/unset_bits.h"

#include "oracle/emulator/code/form.h"

#include <llvm/ADT/SmallVector.h>

namespace cureduce::emulator {
namespace {

using Flow = Operation::Flow;
using Masks = llvm::SmallVector<Lanes, 4>;

constexpr std::uint64_t allBits = ~std::uint64_t{0};

Masks unsetBitsOf(const Operation& operation, Operands operands) {
  Masks masks;
  masks.resize_for_overwrite(operands.size());
  for (auto [mask, operand, letter] : llvm::zip(masks, operands, operation.operands)) {
    const std::uint64_t tagged = lanesWith(operand->tags, tag::unset);
    const std::uint64_t width = lowBits(bitsOfLetter(letter));
    for (unsigned lane = 0; lane < warpSize; ++lane)
      mask[lane] = operand->unset[lane] & -(tagged >> lane & 1) & width;
  }
  return masks;
}

/// Sends the masks through the operation itself.
void moveMasks(const Operation& operation, Operands operands, const Masks& masks, Masks& results) {
  llvm::SmallVector<const Lanes*, 4> inputs;
  Lanes steering{};
  for (const auto [index, mask] : llvm::enumerate(masks)) {
    const bool isData = (operation.dataOperands >> index & 1) != 0;
    inputs.push_back(isData ? &mask : &operands[index]->values);
    for (unsigned lane = 0; lane < warpSize && !isData; ++lane)
      steering[lane] |= mask[lane];
  }
  const llvm::SmallVector<Lanes*, 4> outputs(llvm::make_pointer_range(results));
  operation.compute(operation, outputs.data(), inputs.data());
  for (Lanes& result : results)
    for (unsigned lane = 0; lane < warpSize; ++lane)
      result[lane] |= steering[lane] != 0 ? allBits : 0;
}

Lanes combineMasks(const Operation& operation, Operands operands, const Masks& masks) {
  Lanes result{};
  for (const Lanes& mask : masks)
    for (unsigned lane = 0; lane < warpSize; ++lane)
      result[lane] |= mask[lane];
  if (operation.flow == Flow::And || operation.flow == Flow::Or) {
    // A defined 0 decides an `and`, and a defined 1 an `or`.
    const std::uint64_t flip = operation.flow == Flow::Or ? allBits : 0;
    for (const auto [mask, operand] : llvm::zip(masks, operands))
      for (unsigned lane = 0; lane < warpSize; ++lane)
        result[lane] &= mask[lane] | (operand->values[lane] ^ flip);
  } else if (operation.warpWide) {
    result.fill(allBits);
  } else if (operation.flow != Flow::Bitwise) {
    const bool upward = operation.flow == Flow::Upward && !operation.writesCarry;
    for (std::uint64_t& bits : result)
      bits = upward ? bits | -bits : bits != 0 ? allBits : 0;
  }
  return result;
}

} // namespace

void propagateUnsetBits(const Operation& operation, Operands operands,
                        llvm::ArrayRef<Register*> results, LaneMask lanes) {
  const Masks masks = unsetBitsOf(operation, operands);
  Masks unset;
  if (operation.flow == Flow::Moves) {
    unset.resize_for_overwrite(results.size());
    moveMasks(operation, operands, masks, unset);
  } else {
    unset.assign(results.size(), combineMasks(operation, operands, masks));
  }
  const bool isArithmetic = operation.flow == Flow::Whole || operation.flow == Flow::Upward;
  const std::uint8_t tags = tag::unset | (isArithmetic ? Undefined : 0);
  for (auto [result, bits, letter] : llvm::zip(results, unset, operation.results)) {
    const std::uint64_t width = lowBits(bitsOfLetter(letter));
    for (unsigned lane = 0; lane < warpSize; ++lane)
      result->unset[lane] = bits[lane] & width;
    const Lanes& kept = result->unset;
    result->tags |=
        spread(lanes & lanesWhere([&](unsigned lane) { return kept[lane] != 0; })) & tags;
  }
}

} // namespace cureduce::emulator
