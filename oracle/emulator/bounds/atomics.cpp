#include "oracle/emulator/bounds/atomics.h"

#include "oracle/emulator/bounds/format.h"

namespace cureduce::emulator {
namespace {

/// The weight of the lowest bit that is set.
double quantumOf(double value) {
  if (value == 0 || !std::isfinite(value))
    return INFINITY;
  int exponent = 0;
  const auto significand = std::int64_t(std::frexp(value, &exponent) * 0x1p53);
  return std::ldexp(1, exponent - 53 + std::countr_zero(std::uint64_t(significand)));
}

void addTerm(FreeSum& sum, const Format& format, Interval term) {
  const double low = format.value(term.low);
  const double high = format.value(term.high);
  sum.low += low;
  sum.high += high;
  sum.magnitudes += std::max(std::abs(low), std::abs(high));
  sum.quantum = term.isPoint() ? std::min(sum.quantum, quantumOf(low)) : 0;
  ++sum.terms;
}

/// In any order, the roundings of a sum of n terms err by at most (n - 1) half ulps of the sum of
/// the magnitudes (Jeannerod and Rump, 2013). Sums of f32 may also be flushed.
std::optional<Interval> inAnyOrder(const FreeSum& sum, const Format& format, Rank value) {
  const double flushed =
      format.name == FloatFormat::F32 ? format.value(format.smallestNormal()) : 0;
  const auto terms = static_cast<double>(sum.terms);
  const double radius = terms * ((format.epsilon() / 2 + 0x1p-52) * sum.magnitudes + 2 * flushed);
  if (!std::isfinite(format.value(format.nearest(sum.magnitudes + radius))))
    return std::nullopt;
  const bool neverRounds =
      sum.quantum >= flushed && sum.magnitudes < sum.quantum * 2 / format.epsilon();
  if (neverRounds)
    return Interval{value, value};
  return Interval{format.nearest(sum.low - radius), format.nearest(sum.high + radius)}.with(value);
}

/// For the float at `shift` in the element.
std::optional<Interval> boundSum(Machine& machine, const Format& format, const Update& update,
                                 unsigned shift, Rank value) {
  const Scalar& old = update.old;
  const Scalar& operand = update.operand;
  if (!format.fits(old.value >> shift, old.ends >> shift) ||
      !format.fits(operand.value >> shift, operand.ends >> shift))
    return std::nullopt;
  const Interval before = format.intervalOf(old.value >> shift, old.ends >> shift);
  Interval term = format.intervalOf(operand.value >> shift, operand.ends >> shift);
  // In shared memory it is a loop around a plain sum, which ptxas may fuse.
  const bool isGlobal = update.object != nullptr && update.object->space == Space::Global;
  if ((operand.tags & tag::product) != 0 && !isGlobal)
    term = format.unrounded(term);

  FreeSum alone;
  FreeSum& sum =
      update.object != nullptr ? machine.sums[{update.object, update.offset + shift / 8}] : alone;
  if (sum.terms == 0 || sum.left != std::pair(before.low, before.high))
    addTerm(sum = {}, format, before);
  addTerm(sum, format, term);
  const bool isContended = update.object != nullptr && update.object->sharing != nullptr &&
                           update.object->sharing->contended;
  std::optional<Interval> interval = Interval{value, value};
  if (isContended || !before.isPoint() || !term.isPoint())
    interval = inAnyOrder(sum, format, value);
  else if (format.isNan(value))
    interval = format.nans();
  if (interval)
    sum.left = {interval->low, interval->high};
  return interval;
}

/// Among floats of one sign, the order of the bits is that of the magnitudes.
std::optional<Interval> boundExtreme(const Form& form, const Format& format, const Update& update) {
  std::array<Lanes, 2> ends{};
  for (auto [scalar, lanes] : llvm::zip(std::array{update.old, update.operand}, ends)) {
    const Interval interval = format.intervalOf(scalar.value, scalar.ends);
    if (!format.fits(scalar.value, scalar.ends) || interval.holdsBothZeros())
      return std::nullopt;
    const std::uint64_t low = format.bits(interval.low);
    const std::uint64_t high = format.bits(interval.high);
    lanes = {std::min(low, high), std::max(low, high)};
  }
  Lanes extremes;
  Lanes* result = &extremes;
  const std::array<const Lanes*, 2> operands{ends.data(), &ends[1]};
  form.operation.compute(form.operation, &result, operands.data());
  const Rank first = format.rank(extremes[0]);
  const Interval interval = Interval{first, first}.with(format.rank(extremes[1]));
  const bool isNumber = !format.isNan(interval.low) && !format.isNan(interval.high);
  return isNumber && !interval.holdsBothZeros() ? std::optional(interval) : std::nullopt;
}

} // namespace

Scalar boundUpdate(Machine& machine, const Form& form, const Update& update, Scalar result) {
  const DataType type = form.operation.modifiers.type();
  const std::uint8_t tags = update.old.tags | update.operand.tags;
  const bool isSum = form.variant == Variant::Add && type.isFloat();
  const bool isExtreme = (form.variant == Variant::Min || form.variant == Variant::Max) &&
                         !type.isFloat() && type.bits >= 32 && (tags & tag::bounded) != 0;
  if (!machine.options.check || !(isSum || isExtreme) || (tags & Inexact) != 0)
    return result;
  const Format& format =
      isSum ? formatOf(type) : formatNamed(type.bits == 32 ? FloatFormat::F32 : FloatFormat::F64);
  Ends ends;
  for (unsigned shift = 0; shift < form.type.bits; shift += type.bits) {
    const std::uint64_t value = result.value >> shift;
    const std::optional<Interval> interval =
        isSum ? boundSum(machine, format, update, shift, format.rank(value))
              : boundExtreme(form, format, update);
    if (!interval)
      return {result.value, std::uint8_t(result.tags | (isSum ? Inexact : 0)), result.unset};
    if (!interval->isPoint() || machine.followsFormats)
      ends = ends | format.endsOf(value, *interval) << shift;
  }
  const std::uint8_t others = result.tags & ~Inexact;
  return {result.value, std::uint8_t(others | (ends.layout != 0 ? tag::bounded : 0)), result.unset,
          ends};
}

} // namespace cureduce::emulator
