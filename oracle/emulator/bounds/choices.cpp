// Comparisons of floats, and the selects that follow them.
#include "oracle/emulator/bounds/bounds.h"
#include "oracle/emulator/bounds/floats.h"

namespace cureduce::emulator {
namespace {

/// The `Relation`s in which a number of one interval may stand to a number of the other.
unsigned relationsBetween(const Format& format, Interval a, Interval b) {
  if (format.isNan(a.low) || format.isNan(b.low))
    return Unordered;
  // Here both zeros are alike.
  const auto number = [](Rank rank) { return rank < 0 ? rank + 1 : rank; };
  const bool overlap = number(a.low) <= number(b.high) && number(b.low) <= number(a.high);
  return (number(a.low) < number(b.high) ? Less : 0) | (overlap ? Equal : 0) |
         (number(a.high) > number(b.low) ? Greater : 0);
}

/// Under fast math, `x > 0 ? x : 0` becomes a maximum that flushes its result. Only the comparison
/// shows that here, so a comparison of a subnormal number counts as undecided.
LaneMask lanesThatFlush(const Floats& floats) {
  return floats.lanesWhereAny(
      [&](Interval interval) { return floats.format.withFlushed(interval) != interval; });
}

} // namespace

void boundComparison(const Machine& machine, const Form& form, Operands operands, Results results) {
  const DataType type = operandTypeOf(form);
  const Modifiers& modifiers = form.operation.modifiers;
  if (!type.isFloat())
    return boundBits(machine, form, operands, results);
  const LaneMask bounded = lanesWith(operands[0]->tags | operands[1]->tags, tag::bounded);
  const bool flushes = mayFlush(machine, formatOf(type));
  if ((bounded & machine.lanes.mask) == 0 && !flushes)
    return;
  Floats a(*operands[0], type);
  Floats b(*operands[1], type);
  LaneMask open = a.open | b.open | (flushes ? lanesThatFlush(a) | lanesThatFlush(b) : 0);
  if (modifiers.has(Modifier::Ftz)) {
    a.allowFlushing();
    b.allowFlushing();
  }
  for (const auto [first, second] : llvm::zip(a.parts(), b.parts()))
    open |=
        bounded & lanesWhere([&](unsigned lane) {
          const unsigned possible = relationsBetween(a.format, first.at(lane), second.at(lane));
          return (possible & modifiers.relations) != 0 && (possible & ~modifiers.relations) != 0;
        });
  for (Register* result : results)
    markOpen(*result, open);
}

void boundSelect(const Machine& machine, const Form& form, Operands operands, Register& result) {
  const Register& a = *operands[0];
  const Register& b = *operands[1];
  const Register& condition = *operands[2];
  const LaneMask first = lanesThatHold(condition.values);
  const LaneMask bounded =
      (lanesWith(a.tags, tag::bounded) & first) | (lanesWith(b.tags, tag::bounded) & ~first);
  for (const unsigned lane : EachLane{bounded & machine.lanes.mask})
    result.ends.writable().set(lane, (hasLane(first, lane) ? a : b).ends->at(lane));
  result.tags |= spread(bounded & machine.lanes.mask) & tag::bounded;

  const DataType type = form.operation.modifiers.type();
  const Tags both = a.tags | b.tags | machine.frame->control;
  const LaneMask undecided = lanesWith(condition.tags, Inexact) & machine.lanes.mask &
                             ~lanesWith(both, Inexact | tag::unset | tag::pointer);
  if (undecided == 0 || !type.isFloat())
    return;
  Floats hull(a, type);
  const Floats other(b, type);
  const Format& format = hull.format;
  for (const unsigned lane : EachLane{undecided & ~hull.open & ~other.open}) {
    const Interval interval = hull.parts()[0].at(lane).with(other.parts()[0].at(lane));
    if (format.isNan(interval.low) || format.isNan(interval.high))
      continue;
    const Interval flushed = mayFlush(machine, format) ? format.withFlushed(interval) : interval;
    const std::uint64_t value = result.values[lane];
    const std::uint8_t tags = both[lane] | tag::bounded | (condition.tags[lane] & ~Inexact);
    result.set(lane, {value, tags, 0, format.endsOf(value, flushed)});
  }
}

} // namespace cureduce::emulator
