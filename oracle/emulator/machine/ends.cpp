#include "oracle/emulator/machine/ends.h"

#include "ptx/term.h"

namespace cureduce::emulator {

/// Within a float, those are the bits from the highest in which its ends differ. Where its upper
/// bytes are missing, nothing shows which that is.
std::uint64_t Ends::varyingBits() const {
  std::uint64_t varying = 0;
  std::uint8_t above = 0;
  bool varies = false;
  for (int shift = 56; shift >= 0; shift -= 8) {
    const std::uint8_t byte = layout >> shift;
    const std::uint8_t difference = (low | high) >> shift;
    if (byte != 0 && (byte & layout::exact) == 0) {
      varies = layout::depthOf(byte) != 0 && (varies || above + 1 != byte);
      varying |= (varies ? 0xff : ptx::lowBits(std::bit_width(difference))) << shift;
      varies = varies || difference != 0;
    }
    above = byte;
  }
  return varying;
}

void LaneEnds::take(const LaneEnds& other, const Lanes& lanes, std::uint64_t mask, unsigned shift) {
#pragma clang loop vectorize(assume_safety)
  for (unsigned lane = 0; lane < warpSize; ++lane) {
    const std::uint64_t taken = lanes[lane] & mask;
    set(lane, (other.at(lane) << shift & taken) | (at(lane) & ~taken));
  }
}

} // namespace cureduce::emulator
