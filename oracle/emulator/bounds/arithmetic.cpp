// These instructions, with their rounding, are monotone in each operand on either side of zero. So
// the least and the greatest result lie where each operand is at an end of its interval or at zero,
// and the instruction itself computes them: no end needs rounding outwards.
//
// A fused multiply-add is a sum whose product was not rounded. That product lies between the
// neighbours of the rounded one, so a sum widens each operand that is a product by one step. This
// covers every choice of which product is fused.
#include "oracle/emulator/bounds/bounds.h"
#include "oracle/emulator/bounds/floats.h"

namespace cureduce::emulator {
namespace {

DataType resultTypeOf(const Form& form) {
  return form.operation.results[0] == 'p' ? DataType{} : form.operation.modifiers.type();
}

/// The values at which one operand is tried.
using Corners = llvm::SmallVector<Lanes, 4>;

Corners cornersOf(const Floats& floats, LaneMask lanes) {
  Corners corners{floats.pick([](Interval each) { return each.low; })};
  if ((floats.lanesWhereAny([](Interval each) { return !each.isPoint(); }) & lanes) == 0)
    return corners;
  corners.push_back(floats.pick([](Interval each) { return each.high; }));
  if ((floats.lanesWhereAny([](Interval each) { return each.holdsBothZeros(); }) & lanes) != 0)
    for (const Rank zero : {-1, 0})
      corners.push_back(floats.pick([&](Interval each) {
        return each.holdsBothZeros() && !floats.format.isNan(each.low) ? zero : each.low;
      }));
  return corners;
}

/// Visits the instruction's result for each combination of corners.
void forEachCorner(const Operation& operation, llvm::ArrayRef<Floats> operands, LaneMask lanes,
                   auto visit) {
  std::array<Corners, 3> corners;
  std::size_t count = 1;
  for (auto [operand, own] : llvm::zip(operands, corners)) {
    own = cornersOf(operand, lanes);
    count *= own.size();
  }
  Lanes values;
  Lanes* result = &values;
  for (std::size_t number = 0; number < count; ++number) {
    std::array<const Lanes*, 3> chosen{};
    for (std::size_t index = 0, digits = number; index < operands.size(); ++index) {
      chosen[index] = &corners[index][digits & (corners[index].size() - 1)];
      digits >>= std::countr_zero(corners[index].size());
    }
    operation.compute(operation, &result, chosen.data());
    visit(values);
  }
}

/// All NaNs count as the greatest, so that `settleNans` can tell all from some.
void include(Floats& hull, const Lanes& values, bool isFirst) {
  const Format format = hull.format;
  for (auto [index, part] : llvm::enumerate(hull.parts())) {
    const unsigned shift = hull.shiftOf(index);
#pragma clang loop vectorize(assume_safety)
    for (unsigned lane = 0; lane < warpSize; ++lane) {
      const Rank found = format.rank(values[lane] >> shift);
      const Rank rank = format.isNan(found) ? format.nans().high : found;
      part.set(lane, isFirst ? Interval{rank, rank} : part.at(lane).with(rank));
    }
  }
}

void settleNans(Floats& hull, LaneMask lanes) {
  const Format& format = hull.format;
  const LaneMask withNans =
      hull.lanesWhereAny([&](Interval each) { return each.high == format.nans().high; });
  for (Intervals& part : hull.parts())
    for (const unsigned lane : EachLane{withNans & lanes})
      if (format.isNan(part.low[lane]))
        part.set(lane, format.nans());
      else if (format.isNan(part.high[lane]))
        hull.open |= laneBit(lane);
}

/// Of 0 and -0, either is the minimum.
void includeBothZeros(const Floats& a, const Floats& b, Floats& hull) {
  for (auto [first, second, part] : llvm::zip(a.parts(), b.parts(), hull.parts()))
    for (unsigned lane = 0; lane < warpSize; ++lane) {
      const Interval one = first.at(lane);
      const Interval other = second.at(lane);
      const bool meet = (one.holds(0) && other.holds(-1)) || (one.holds(-1) && other.holds(0));
      if (meet && !hull.format.isNan(one.low) && !hull.format.isNan(other.low))
        part.set(lane, part.at(lane).with({-1, 0}));
    }
}

/// The lanes in which `holds` is true of the magnitude's rank, in either half where it is packed.
LaneMask lanesWithMagnitude(DataType type, const Lanes& values, auto holds) {
  const std::uint64_t mask = formatOf(type).type.topBit() - 1;
  const auto in = [&](unsigned shift) {
    return lanesWhere([&](unsigned lane) { return holds(Rank(values[lane] >> shift & mask)); });
  };
  return type.packed ? in(0) | in(type.bits) : in(0);
}

/// The lanes whose value is this number or its negative, whatever the device does.
LaneMask lanesWithExactly(const Register& operand, DataType type, double number) {
  const Rank wanted = formatOf(type).nearest(number);
  return ~lanesWith(operand.tags, tag::bounded) &
         ~lanesWithMagnitude(type, operand.values, [&](Rank found) { return found != wanted; });
}

/// A product of doubles counts as rounded if it would be so as an f32, because the compiler narrows
/// `float(double(x) * 2.5)` to a product of floats.
LaneMask lanesThatRound(DataType type, const Lanes& a, const Lanes& b, const Lanes& product) {
  const auto single = [](std::uint64_t bits) -> double {
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  };
  if (type.bits == 32)
    return lanesWhere(
        [&](unsigned lane) { return single(a[lane]) * single(b[lane]) != single(product[lane]); });
  if (type.bits != 64)
    return allLanes;
  return lanesWhere([&](unsigned lane) {
    const auto value = std::bit_cast<double>(product[lane]);
    return value == 0 || value != static_cast<float>(value) ||
           std::fma(std::bit_cast<double>(a[lane]), std::bit_cast<double>(b[lane]), -value) != 0;
  });
}

/// The compiler turns a division by a power of two into a product, which is exact unless it leaves
/// the range of normal numbers.
LaneMask lanesThatScale(DataType type, const Register& divisor, LaneMask inexact,
                        const Register& quotient) {
  const Format& format = formatOf(type);
  const Rank least = format.nearest(0x1p-125);
  const Rank most = format.nearest(0x1p127);
  const LaneMask extreme = lanesWithMagnitude(
      type, quotient.values, [&](Rank found) { return found < least || found > most; });
  return (inexact | extreme) & lanesWithMagnitude(type, divisor.values, [&](Rank found) {
           return (found & (format.smallestNormal() - 1)) == 0;
         });
}

/// The lanes whose result may be a product that was rounded. A product stays one through all that
/// the compiler may find to be idle, such as `max(x, x)` or a conversion there and back.
LaneMask productsOf(const Form& form, Operands operands, Tags all, const Register& result) {
  const DataType type = operandTypeOf(form);
  const LaneMask inexact = lanesWith(all, tag::product | tag::bounded);
  const auto zeros = [&](unsigned index) { return lanesWithExactly(*operands[index], type, 0); };
  const bool toNearest = form.operation.modifiers.rounding == Rounding::NearestEven;
  switch (form.role) {
  case Role::FloatMultiply:
    return !toNearest ? 0
                      : ~zeros(0) & ~zeros(1) &
                            (inexact | lanesThatRound(type, operands[0]->values,
                                                      operands[1]->values, result.values));
  case Role::FloatMultiplyAdd:
    // With -0 for its addend, it is a product.
    return toNearest ? zeros(2) & ~zeros(0) & ~zeros(1) &
                           lanesWhere([&](unsigned lane) { return operands[2]->values[lane] != 0; })
                     : 0;
  case Role::FloatDivide:
    return ~zeros(0) & lanesThatScale(type, *operands[1], inexact, result);
  case Role::FloatCopy:
  case Role::FloatMinMax:
    return lanesWith(all, tag::product);
  default:
    return 0;
  }
}

/// The lanes in which it may use its operands' products before they are rounded.
LaneMask lanesThatFuse(const Form& form, Operands operands) {
  const Modifiers& modifiers = form.operation.modifiers;
  const DataType type = operandTypeOf(form);
  if (modifiers.rounding != Rounding::NearestEven)
    return 0;
  if (form.role == Role::FloatMultiplyAdd)
    return lanesWithExactly(*operands[0], type, 1) | lanesWithExactly(*operands[1], type, 1);
  // The compiler may narrow a later sum of doubles, and then fuse it.
  const bool widens = type == instructions::f32 && modifiers.type() == instructions::f64;
  return form.role == Role::FloatAdd || widens ? allLanes : 0;
}

/// Whether exact operands still leave the result open: a NaN, a zero whose sign is free, or a
/// number that may be flushed.
bool isSpecial(const Machine& machine, const Form& form, Operands operands,
               const Register& result) {
  const auto isTiny = [&](DataType type, const Register& value) {
    const Rank limit = formatOf(type).smallestNormal();
    return type.isFloat() && mayFlush(machine, formatOf(type)) &&
           (machine.lanes.mask & lanesWithMagnitude(type, value.values, [&](Rank found) {
              return found != 0 && found <= limit;
            })) != 0;
  };
  if (llvm::any_of(operands,
                   [&](const Register* operand) { return isTiny(operandTypeOf(form), *operand); }))
    return true;
  const DataType type = resultTypeOf(form);
  if (!type.isFloat())
    return false;
  const Format format = formatOf(type);
  const Rank zero = form.role == Role::FloatMinMax ? 0 : -1;
  const LaneMask special = lanesWithMagnitude(
      type, result.values, [&](Rank found) { return found == zero || format.isNan(found); });
  return (special & machine.lanes.mask) != 0 || isTiny(type, result);
}

void boundIntegerToFloat(const Machine& machine, const Form& form, Operands operands,
                         Register& result) {
  boundBits(machine, form, operands, &result);
  if (!machine.followsFormats)
    return;
  Floats points(result, form.operation.modifiers.type());
  giveBounds(machine, points, result);
}

} // namespace

void boundArithmetic(const Machine& machine, const Form& form, Operands operands,
                     Register& result) {
  const Operation& operation = form.operation;
  const DataType resultType = resultTypeOf(form);
  const DataType type = operandTypeOf(form);
  if (!type.isFloat())
    return boundIntegerToFloat(machine, form, operands, result);

  const LaneMask lanes = machine.lanes.mask;
  Tags all{};
  for (const Register* operand : operands)
    all |= operand->tags & machine.lanes.bytes;
  if (machine.options.floats != FloatFreedom::None && resultType.isFloat())
    result.tags |= spread(productsOf(form, operands, all, result)) & tag::product;
  const LaneMask fusing = any(all & tag::product) ? lanesThatFuse(form, operands) : 0;
  if (fusing == 0 && !any(all & tag::bounded) && !machine.followsFormats &&
      !isSpecial(machine, form, operands, result))
    return;

  llvm::SmallVector<Floats, 3> inputs;
  LaneMask open = 0;
  for (const Register* operand : operands) {
    Floats& input = inputs.emplace_back(*operand, type);
    input.allowFusing(fusing & productsIn(machine, *operand));
    if (mayFlush(machine, input.format))
      input.allowFlushing();
    open |= input.open;
  }
  if (!resultType.isFloat()) {
    forEachCorner(operation, inputs, lanes, [&](const Lanes& values) {
      open |= lanesWhere([&](unsigned lane) { return values[lane] != result.values[lane]; });
    });
    return markOpen(result, open);
  }
  Floats hull(result, resultType);
  bool isFirst = true;
  forEachCorner(operation, inputs, lanes,
                [&](const Lanes& values) { include(hull, values, std::exchange(isFirst, false)); });
  hull.open = open;
  if (form.role == Role::FloatMinMax)
    includeBothZeros(inputs[0], inputs[1], hull);
  settleNans(hull, lanes);
  giveBounds(machine, hull, result);
}

} // namespace cureduce::emulator
