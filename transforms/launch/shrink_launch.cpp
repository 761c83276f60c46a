// Fewer blocks, threads and dimensions, and less dynamic shared memory.
#include "transforms/transform.h"

#include <algorithm>
#include <bit>

namespace cureduce::transforms::launch {
namespace {

constexpr std::uint32_t warpSize = 32;
constexpr std::uint32_t fewEnoughToCountDown = 8;
constexpr std::uint32_t mostThreadsInBlock = 1024;

/// The boldest first.
std::vector<Dim3> smallerThan(const Dim3& size) {
  std::vector<Dim3> sizes{{}};
  if (size.volume() > warpSize)
    sizes.push_back({std::min(size.x, warpSize)});
  for (std::uint32_t Dim3::* axis : {&Dim3::z, &Dim3::y, &Dim3::x}) {
    const std::uint32_t extent = size.*axis;
    // The largest power of two below it: half, or what is left without a ragged end.
    const std::uint32_t half = std::bit_floor(extent - 1);
    for (const std::uint32_t less : {1U, half, extent <= fewEnoughToCountDown ? extent - 1 : 0})
      if (less != 0) {
        sizes.push_back(size);
        sizes.back().*axis = less;
      }
  }
  if (size.volume() <= mostThreadsInBlock)
    sizes.push_back({static_cast<std::uint32_t>(size.volume())});
  return sizes;
}

} // namespace

Edits shrinkLaunch(const CaseSubject& subject) {
  const Launch& launch = subject.kernelCase.launch;
  Edits edits;
  const auto propose = [&](Dim3 grid, Dim3 block, Dim3 cluster, bool staysCooperative = true) {
    Launch smaller = launch;
    std::tie(smaller.grid, smaller.block, smaller.cluster) = std::tie(grid, block, cluster);
    smaller.cooperative &= staysCooperative;
    if (smaller != launch && std::ranges::count(edits, smaller, &Edit::launch) == 0)
      edits.push_back({.launch = smaller});
  };
  propose({}, {}, {});
  propose(launch.cluster, launch.block, launch.cluster);
  for (const Dim3& smaller : smallerThan(launch.grid))
    propose(smaller, launch.block, launch.cluster);
  for (const Dim3& smaller : smallerThan(launch.block))
    propose(launch.grid, smaller, launch.cluster);
  propose(launch.grid, launch.block, launch.cluster, false);
  propose(launch.grid, launch.block, {});
  return edits;
}

Edits shrinkSharedMemory(const CaseSubject& subject) {
  Launch launch = subject.kernelCase.launch;
  Edits edits;
  if (const std::uint32_t bytes = launch.sharedBytes; bytes != 0)
    for (const std::uint32_t less : {0U, bytes / 16, std::bit_floor(bytes - 1)}) {
      launch.sharedBytes = less;
      if (std::ranges::count(edits, launch, &Edit::launch) == 0)
        edits.push_back({.launch = launch});
    }
  return edits;
}

} // namespace cureduce::transforms::launch
