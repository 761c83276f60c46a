// The intervals of the floats in a register: how to read them, and how to give them to a result.
#pragma once

#include "oracle/emulator/bounds/format.h"
#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// An interval for each lane.
struct Intervals {
  alignas(64) std::array<Rank, warpSize> low;
  std::array<Rank, warpSize> high;

  Interval at(unsigned lane) const { return {low[lane], high[lane]}; }
  void set(unsigned lane, Interval interval) {
    low[lane] = interval.low;
    high[lane] = interval.high;
  }
};

/// A register as one float in each lane, or as two where the type is packed.
class Floats {
public:
  /// The register's own intervals. An exact value is a point.
  Floats(const Register& source, DataType type);

  /// A copy, so that loops keep its fields in registers.
  Format format;
  /// The lanes that have no bounds, and whose intervals mean nothing.
  LaneMask open = 0;

  std::span<Intervals> parts() { return {parts_.data(), count_}; }
  std::span<const Intervals> parts() const { return {parts_.data(), count_}; }
  unsigned shiftOf(unsigned part) const { return part * format.type.bits; }

  /// The lanes in which `holds` is true of any of the intervals.
  LaneMask lanesWhereAny(auto holds) const {
    LaneMask lanes = 0;
    for (const Intervals& part : parts())
      lanes |= lanesWhere([&](unsigned lane) { return holds(part.at(lane)); });
    return lanes;
  }
  /// The content of a register that holds `rankOf` each interval.
  Lanes pick(auto rankOf) const {
    Lanes values{};
    for (unsigned part = 0; part < count_; ++part)
      for (unsigned lane = 0; lane < warpSize; ++lane)
        values[lane] |= format.bits(rankOf(parts_[part].at(lane))) << shiftOf(part);
    return values;
  }

  /// These lanes hold a product that may be used before it is rounded.
  void allowFusing(LaneMask lanes);
  void allowFlushing(Flushed what = Flushed::Operand);

private:
  unsigned count_;
  std::array<Intervals, 2> parts_;
};

/// Whether the device may flush subnormal numbers of this format in any instruction.
inline bool mayFlush(const Machine& machine, const Format& format) {
  return machine.options.floats == FloatFreedom::FastMath && format.name == FloatFormat::F32;
}

/// The running lanes in which the register holds a product that the compiler may fuse.
inline LaneMask productsIn(const Machine& machine, const Register& value) {
  return lanesWith(value.tags, tag::product) & machine.lanes.mask;
}

/// How a perturbed run takes a value from an interval.
struct Sampling {
  /// Equal intervals with equal salt give equal values, as a GPU gives equal results for equal
  /// operands.
  std::uint64_t salt = 0;
  /// Keeps to the inner half. NVIDIA's library is built on the errors that approximate instructions
  /// really have, and would miss its own stated errors if these used all of theirs.
  bool modest = false;
};

/// Tags the result with these intervals, which must hold its values. A perturbed run takes other
/// values from them instead.
void giveBounds(const Machine& machine, Floats& floats, Register& result, Sampling sampling = {});

inline void markOpen(Register& result, LaneMask lanes) {
  result.tags |= spread(lanes) & std::uint8_t{Inexact};
}

} // namespace cureduce::emulator
