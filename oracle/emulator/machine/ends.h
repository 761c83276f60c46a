// The ends of the intervals of the inexact floats within a value, byte by byte.
//
// A value of up to eight bytes may hold several floats, or a part of one, and nothing but its next
// use tells which. So the ends are laid out as the value is, and whatever moves its bytes moves
// theirs. All bits are zero for a byte that is no part of a float with bounds.
#pragma once

#include "oracle/emulator/instructions/operation.h"
#include "oracle/emulator/output_bounds.h"

#include <memory>

namespace cureduce::emulator {

inline constexpr std::uint64_t everyByte = 0x0101010101010101;

/// What a byte of `Ends::layout` holds.
namespace layout {
inline constexpr std::uint8_t inFloat = 0x80;
/// The float has only one legal value, and is followed just for its format.
inline constexpr std::uint8_t exact = 0x40;

/// `depth` counts the float's bytes above this one.
constexpr std::uint8_t of(FloatFormat format, unsigned depth) {
  return inFloat | static_cast<unsigned>(format) << 3 | depth;
}
constexpr FloatFormat formatOf(std::uint8_t byte) { return FloatFormat(byte >> 3 & 7); }
constexpr unsigned depthOf(std::uint8_t byte) { return byte & 7; }
} // namespace layout

struct Ends {
  std::uint64_t layout = 0;
  /// The bits in which each end differs from the value.
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  Ends operator>>(unsigned bits) const { return {layout >> bits, low >> bits, high >> bits}; }
  Ends operator<<(unsigned bits) const { return {layout << bits, low << bits, high << bits}; }
  Ends operator&(std::uint64_t mask) const { return {layout & mask, low & mask, high & mask}; }
  Ends operator|(Ends other) const {
    return {layout | other.layout, low | other.low, high | other.high};
  }

  /// All bits of the bytes that are parts of floats.
  std::uint64_t bytes() const { return (layout >> 7 & everyByte) * 0xff; }
  /// The bits of the value that another legal execution could change.
  std::uint64_t varyingBits() const;
};

/// Those of every lane.
struct LaneEnds {
  alignas(64) Lanes layout{};
  Lanes low{};
  Lanes high{};

  Ends at(unsigned lane) const { return {layout[lane], low[lane], high[lane]}; }
  void set(unsigned lane, Ends ends) {
    layout[lane] = ends.layout;
    low[lane] = ends.low;
    high[lane] = ends.high;
  }
  /// Takes the bits of `mask` from the other's, shifted up, in the lanes whose word is all ones.
  void take(const LaneEnds& other, const Lanes& lanes, std::uint64_t mask, unsigned shift);
};

/// Takes memory only from the first write on, so that exact kernels do not pay for it.
class LazyEnds {
public:
  LazyEnds() = default;
  LazyEnds(const LazyEnds& other) { *this = other; }
  LazyEnds(LazyEnds&&) = default;
  LazyEnds& operator=(LazyEnds&&) = default;
  LazyEnds& operator=(const LazyEnds& other) {
    if (other.ends_ && &other != this)
      writable() = *other.ends_;
    return *this;
  }

  const LaneEnds& operator*() const { return ends_ ? *ends_ : none; }
  const LaneEnds* operator->() const { return &**this; }
  LaneEnds& writable() {
    if (!ends_) [[unlikely]]
      ends_ = std::make_unique<LaneEnds>();
    return *ends_;
  }

private:
  static constexpr LaneEnds none{};
  std::unique_ptr<LaneEnds> ends_;
};

} // namespace cureduce::emulator
