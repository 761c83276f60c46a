#include "oracle/emulator/machine/register.h"

namespace cureduce::emulator {

void Register::takeShadows(const Register& other, const Selection& lanes) {
  if (any(other.tags & lanes.bytes & tag::unset))
    for (const unsigned lane : EachLane{lanes.mask})
      unset[lane] = other.unset[lane];
  if (any(other.tags & lanes.bytes & tag::bounded))
    ends.writable().take(*other.ends, lanes.words, ~std::uint64_t{0}, 0);
}

} // namespace cureduce::emulator
