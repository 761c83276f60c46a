// A grid of blocks, counted in clusters.
#pragma once

#include "kernel/case/launch.h"

namespace cureduce::emulator {

class ClusterGrid {
public:
  ClusterGrid(Dim3 grid, Dim3 shape)
      : grid_(grid), shape_(shape), size_{grid.x / shape.x, grid.y / shape.y, grid.z / shape.z} {}

  /// In clusters.
  Dim3 size() const { return size_; }
  /// Of one cluster, in blocks.
  Dim3 shape() const { return shape_; }

  std::uint64_t clusterOf(std::uint64_t block) const {
    const auto [x, y, z] = placeIn(grid_, block);
    return numberIn(size_, {x / shape_.x, y / shape_.y, z / shape_.z});
  }

  Dim3 placeOf(std::uint64_t cluster, std::uint32_t rank) const {
    const Dim3 outer = placeIn(size_, cluster);
    const Dim3 inner = placeIn(shape_, rank);
    return {outer.x * shape_.x + inner.x, outer.y * shape_.y + inner.y,
            outer.z * shape_.z + inner.z};
  }

  std::uint64_t firstBlockOf(std::uint64_t cluster) const {
    return numberIn(grid_, placeOf(cluster, 0));
  }

private:
  Dim3 grid_;
  Dim3 shape_;
  Dim3 size_;
};

} // namespace cureduce::emulator
