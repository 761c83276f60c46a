// A checker's own record of each byte that the kernel touches.
#pragma once

#include "oracle/emulator/observer.h"

#include <map>
#include <unordered_map>
#include <vector>

namespace cureduce::checks {

/// Names an object throughout a run, where `Target` does so only for one thread.
struct ObjectKey {
  /// Of shared and local memory.
  std::uint64_t block = 0;
  /// Of local memory.
  std::uint64_t thread = 0;
  std::uint32_t object = 0;
  emulator::Space space = emulator::Space::Generic;

  auto operator<=>(const ObjectKey&) const = default;
};

inline ObjectKey keyOf(const emulator::WarpView& warp, unsigned lane,
                       const emulator::Target& target) {
  using enum emulator::Space;
  ObjectKey key{.object = target.object, .space = target.space};
  if (target.space == Shared || target.space == Local)
    key.block = warp.blockNumber() + 1;
  if (target.space == Local)
    key.thread = warp.firstThread() + lane;
  return key;
}

/// Erases what a map by `ObjectKey` holds on the shared and local memory of a block that has ended.
template <class Value>
void forgetBlock(std::map<ObjectKey, Value>& objects, std::uint64_t blockNumber) {
  objects.erase(objects.lower_bound({blockNumber + 1}), objects.lower_bound({blockNumber + 2}));
}

/// A number for each byte, at first 0.
class Shadow {
public:
  using Cell = std::uint16_t;

  /// Valid until the next call.
  std::span<Cell> at(const ObjectKey& object, std::uint64_t offset, std::uint64_t size) {
    std::vector<Cell>& cells = objects_[object][offset / pageSize];
    offset %= pageSize;
    if (cells.size() < offset + size)
      cells.resize(offset + size);
    return std::span(cells).subspan(offset, size);
  }

  void forgetBlock(std::uint64_t blockNumber) { checks::forgetBlock(objects_, blockNumber); }

private:
  static constexpr std::uint64_t pageSize = 4096;

  /// By the page. A misaligned access may make one a little longer.
  std::map<ObjectKey, std::unordered_map<std::uint64_t, std::vector<Cell>>> objects_;
};

} // namespace cureduce::checks
