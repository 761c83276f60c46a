#include "oracle/reference/observe/setting.h"

#include <algorithm>

namespace cureduce::observation {

using emulator::LaneMask;
using emulator::warpSize;

LaneMask Threads::lanesIn(const emulator::WarpView& warp) const {
  const std::uint64_t first = warp.firstThread();
  const auto lanesBelow = [&](std::uint64_t thread) {
    return (std::uint64_t{1} << (std::clamp(thread, first, first + warpSize) - first)) - 1;
  };
  return warp.active() & lanesBelow(end) & ~lanesBelow(begin);
}

Threads Setting::teamOf(std::uint64_t thread, Team team) const {
  const std::uint64_t blockSize = inputs.launch.block.volume();
  const std::uint64_t inBlock = thread % blockSize;
  const std::uint64_t size = team == Team::Block ? blockSize : team == Team::Warp ? warpSize : 1;
  const std::uint64_t begin = thread - inBlock % size;
  return {begin, std::min(begin + size, thread - inBlock + blockSize)};
}

LaneMask Setting::wrongWriters(const emulator::Access& access) const {
  if (!wrongElement || access.kind == emulator::Access::Kind::Read)
    return 0;
  LaneMask writers = 0;
  for (const unsigned lane : emulator::EachLane{access.lanes}) {
    const emulator::Target& target = access.targets[lane];
    if (target.buffer && target.offset < wrongElement->byteOffset + wrongElement->size &&
        wrongElement->byteOffset < target.offset + access.size &&
        inputs.buffers[*target.buffer].name == wrongElement->buffer)
      writers |= LaneMask{1} << lane;
  }
  return writers;
}

} // namespace cureduce::observation
