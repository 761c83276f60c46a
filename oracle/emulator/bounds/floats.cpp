#include "oracle/emulator/bounds/floats.h"

#include <numeric>

namespace cureduce::emulator {
namespace {

/// Real approximations are biased, so one seed in four errs upwards, and one downwards.
Rank sample(const Format& format, Interval interval, Rank value, std::uint64_t seed,
            Sampling sampling) {
  const std::uint64_t random =
      scramble(scramble(scramble(seed + sampling.salt) + interval.low) + interval.high) >> 11;
  if (format.isNan(interval.low))
    return random % 2 == 0 ? interval.low : interval.high;
  if (sampling.modest)
    interval = {std::midpoint(value, interval.low), std::midpoint(value, interval.high)};
  const double share = seed % 4 == 2   ? 1
                       : seed % 4 == 3 ? 0
                                       : static_cast<double>(random) * 0x1p-53;
  const double chosen = std::lerp(format.value(interval.low), format.value(interval.high), share);
  if (!std::isfinite(chosen) || chosen == 0)
    return share < 0.5 ? interval.low : interval.high;
  return std::clamp(format.nearest(chosen), interval.low, interval.high);
}

void perturb(const Floats& floats, LaneMask lanes, std::uint64_t seed, Sampling sampling,
             Register& result) {
  const Format& format = floats.format;
  for (const auto [index, part] : llvm::enumerate(floats.parts()))
    for (const unsigned lane : EachLane{lanes}) {
      const unsigned shift = floats.shiftOf(index);
      std::uint64_t& value = result.values[lane];
      if (part.at(lane).isPoint())
        continue;
      const Rank chosen =
          sample(format, part.at(lane), format.rank(value >> shift), seed, sampling);
      value = blend(format.type.mask() << shift, format.bits(chosen) << shift, value);
    }
}

} // namespace

Floats::Floats(const Register& source, DataType type)
    : format(formatOf(type)), count_(type.packed ? 2 : 1) {
  const std::uint64_t bounded = lanesWith(source.tags, tag::bounded);
  const LaneEnds& ends = *source.ends;
  const Format own = format;
  for (unsigned index = 0; index < count_; ++index) {
    const unsigned shift = shiftOf(index);
    Intervals& part = parts_[index];
    if (bounded == 0) {
      for (unsigned lane = 0; lane < warpSize; ++lane)
        part.low[lane] = part.high[lane] = own.rank(source.values[lane] >> shift);
      continue;
    }
    Lanes misfits;
#pragma clang loop vectorize(assume_safety)
    for (unsigned lane = 0; lane < warpSize; ++lane) {
      const std::uint64_t value = source.values[lane] >> shift;
      const Ends found = (ends.at(lane) >> shift) & -(bounded >> lane & 1);
      part.set(lane, own.intervalOf(value, found));
      misfits[lane] = own.fits(value, found) ? 0 : 1;
    }
    open |= lanesThatHold(misfits);
  }
}

void Floats::allowFusing(LaneMask lanes) {
  if (lanes == 0)
    return;
  const Format own = format;
  for (Intervals& part : parts())
    for (std::uint64_t lane = 0; lane < warpSize; ++lane) {
      const Interval interval = part.at(lane);
      const Interval wider = own.unrounded(interval);
      part.set(lane, (std::uint64_t{lanes} >> lane & 1) != 0 ? wider : interval);
    }
}

void Floats::allowFlushing(Flushed what) {
  const Format own = format;
  for (Intervals& part : parts())
    for (unsigned lane = 0; lane < warpSize; ++lane)
      part.set(lane, own.withFlushed(part.at(lane), what));
}

void giveBounds(const Machine& machine, Floats& floats, Register& result, Sampling sampling) {
  if (mayFlush(machine, floats.format))
    floats.allowFlushing(Flushed::Result);
  const Format format = floats.format;
  const LaneMask open =
      floats.open | floats.lanesWhereAny([&](Interval each) { return format.isEverything(each); });
  markOpen(result, open);
  const LaneMask inexact = floats.lanesWhereAny([](Interval each) { return !each.isPoint(); });
  const LaneMask bounded = (machine.followsFormats ? allLanes : inexact) & ~open;
  if ((bounded & machine.lanes.mask) == 0)
    return;
  if (const std::uint64_t seed = machine.options.perturbation; seed != 0)
    return perturb(floats, bounded & machine.lanes.mask, seed, sampling, result);
  LaneEnds& ends = result.ends.writable();
  for (const auto [index, part] : llvm::enumerate(floats.parts())) {
    const unsigned shift = floats.shiftOf(index);
    const std::uint64_t lower = lowBits(shift);
#pragma clang loop vectorize(assume_safety)
    for (unsigned lane = 0; lane < warpSize; ++lane)
      ends.set(lane, (ends.at(lane) & lower) |
                         format.endsOf(result.values[lane] >> shift, part.at(lane)) << shift);
  }
  result.tags |= spread(bounded) & tag::bounded;
}

} // namespace cureduce::emulator
