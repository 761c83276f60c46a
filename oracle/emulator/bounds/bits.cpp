// Integer instructions on inexact floats: packing and unpacking, and looks at their bits.
#include "oracle/emulator/bounds/bounds.h"
#include "oracle/emulator/bounds/floats.h"
#include "oracle/emulator/checks/unset_bits.h"

namespace cureduce::emulator {
namespace {

using Flow = Operation::Flow;

bool isData(const Operation& operation, std::size_t operand) {
  return (operation.dataOperands >> operand & 1) != 0;
}

void giveEnds(Register& result, const LaneEnds& ends, LaneMask lanes) {
  const LaneMask bounded =
      lanes & lanesWhere([&](unsigned lane) { return ends.layout[lane] != 0; });
  if (bounded == 0)
    return;
  result.ends.writable() = ends;
  result.tags |= spread(bounded) & tag::bounded;
}

/// Sends the ends through the instruction itself. Gives the lanes in which that is right.
LaneMask moveEnds(const Form& form, Operands operands, Results results, LaneMask lanes) {
  const Operation& operation = form.operation;
  llvm::SmallVector<LaneEnds, 4> inputs(operands.size());
  for (auto [index, operand, ends] : llvm::enumerate(operands, inputs)) {
    const std::uint64_t bounded = lanesWith(operand->tags, tag::bounded);
    const LaneEnds& own = *operand->ends;
    for (unsigned lane = 0; lane < warpSize; ++lane)
      ends.set(lane, own.at(lane) & -(bounded >> lane & 1));
    if (!isData(operation, index))
      lanes &= ~bounded & lanesWhere([&](unsigned lane) {
        return (operand->values[lane] & *form.bitsThatSplitBytes) == 0;
      });
  }
  llvm::SmallVector<LaneEnds, 4> outputs(results.size());
  for (const auto field : {&LaneEnds::layout, &LaneEnds::low, &LaneEnds::high}) {
    llvm::SmallVector<const Lanes*, 4> from;
    llvm::SmallVector<Lanes*, 4> to;
    for (const auto [index, ends] : llvm::enumerate(inputs))
      from.push_back(isData(operation, index) ? &(ends.*field) : &operands[index]->values);
    for (LaneEnds& ends : outputs)
      to.push_back(&(ends.*field));
    operation.compute(operation, to.data(), from.data());
  }
  for (auto [result, ends] : llvm::zip(results, outputs))
    giveEnds(*result, ends, lanes);
  return lanes;
}

/// The ends that `and` or `or` leaves of `own`, where the other operand keeps or clears whole
/// bytes.
std::optional<Ends> endsThrough(Flow flow, Scalar own, Scalar other) {
  const std::uint64_t bytes = own.ends.bytes();
  const std::uint64_t mask = other.value & bytes;
  const bool isWhole = flow == Flow::And ? mask == (mask & everyByte) * 0xff : mask == 0;
  if (!isWhole || (other.ends.bytes() & bytes) != 0)
    return std::nullopt;
  return flow == Flow::And ? own.ends & mask : own.ends;
}

LaneMask combineEnds(Flow flow, Operands operands, Register& result, LaneMask lanes) {
  LaneEnds ends;
  for (const unsigned lane : EachLane{lanes}) {
    const Scalar a = operands[0]->at(lane);
    const Scalar b = operands[1]->at(lane);
    const std::optional<Ends> first = endsThrough(flow, a, b);
    const std::optional<Ends> second = endsThrough(flow, b, a);
    if (first && second)
      ends.set(lane, *first | *second);
    else
      lanes &= ~laneBit(lane);
  }
  giveEnds(result, ends, lanes);
  return lanes;
}

/// Bits that vary reach a result just as unset bits do. A result that none reaches is exact.
void markVarying(const Operation& operation, Operands operands, Results results, LaneMask lanes) {
  std::vector<Register> inputs(operands.size());
  for (auto [input, operand] : llvm::zip(inputs, operands))
    for (const unsigned lane : EachLane{lanes})
      input.set(lane, {operand->values[lane], 0, operand->at(lane).ends.varyingBits()});
  std::vector<Register> outputs(results.size());
  propagateUnsetBits(operation,
                     llvm::SmallVector<const Register*>(llvm::make_pointer_range(inputs)),
                     llvm::SmallVector<Register*>(llvm::make_pointer_range(outputs)), lanes);
  for (auto [result, output] : llvm::zip(results, outputs))
    markOpen(*result, lanesWith(output.tags, tag::unset));
}

} // namespace

void boundBits(const Machine& machine, const Form& form, Operands operands, Results results) {
  const Operation& operation = form.operation;
  Tags all{};
  for (const Register* operand : operands)
    all |= operand->tags & machine.lanes.bytes;
  if (operation.warpWide)
    all = everyLane(__builtin_reduce_or(all));
  const bool masks = operation.flow == Flow::And || operation.flow == Flow::Or;
  if (form.bitsThatSplitBytes || masks)
    for (Register* result : results)
      result->tags |= all & tag::product;
  LaneMask left = lanesWith(all, tag::bounded) & machine.lanes.mask;
  if (left != 0 && form.bitsThatSplitBytes)
    left &= ~moveEnds(form, operands, results, left);
  else if (left != 0 && masks)
    left &= ~combineEnds(operation.flow, operands, *results[0], left);
  if (left != 0)
    markVarying(operation, operands, results, left);
}

} // namespace cureduce::emulator
