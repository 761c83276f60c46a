// The shape of a launch, and the place of one thread in it.
#pragma once

#include <compare>
#include <cstdint>

namespace cureduce {

struct Dim3 {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  std::uint64_t volume() const { return std::uint64_t{x} * y * z; }
  auto operator<=>(const Dim3&) const = default;
};

/// The place of the thread or block with this number; x counts fastest.
inline Dim3 placeIn(Dim3 shape, std::uint64_t number) {
  const auto index = static_cast<std::uint32_t>(number);
  return {index % shape.x, index / shape.x % shape.y, index / shape.x / shape.y};
}

inline std::uint64_t numberIn(Dim3 shape, Dim3 place) {
  return place.x + shape.x * (place.y + std::uint64_t{shape.y} * place.z);
}

struct Launch {
  Dim3 grid;
  Dim3 block;
  std::uint32_t sharedBytes = 0;
  bool cooperative = false;
  /// In blocks. A kernel that requires a cluster of its own overrules it.
  Dim3 cluster;
  /// The limits that the program has set in the driver; 0 where it has left one as it was.
  std::uint64_t stackBytes = 0;
  std::uint64_t heapBytes = 0;

  std::uint64_t threads() const { return grid.volume() * block.volume(); }
  bool operator==(const Launch&) const = default;
};

struct ThreadId {
  Dim3 block{0, 0, 0};
  Dim3 thread{0, 0, 0};

  auto operator<=>(const ThreadId&) const = default;
};

} // namespace cureduce
