// The special registers, such as `%tid.x`.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace cureduce::emulator {

enum class SpecialRegister : std::uint8_t {
  // Each of these has its x, y and z in a row.
  Thread = 0,
  BlockSize = 3,
  Block = 6,
  GridSize = 9,
  BlockInCluster = 12,
  ClusterSize = 15,
  Cluster = 18,
  Clusters = 21,
  Lane = 24,
  LanesEqual,
  LanesBelow,
  LanesUpTo,
  LanesAbove,
  LanesFrom,
  RankInCluster,
  BlocksInCluster,
  HasClusters,
  DynamicSharedSize,
  ReservedShared,
  WorkspaceHigh,
  WorkspaceLow,
  // What the hardware or its driver chooses.
  Warp,
  Processor,
  Capacity,
  Clock32,
  Clock64,
};

std::optional<SpecialRegister> specialRegisterNamed(std::string_view name);

} // namespace cureduce::emulator
