// A launch in the terms of NVIDIA's driver. The structs are declared here, so that the build needs
// no NVIDIA header.
#pragma once

#include "kernel/case/launch.h"

#include <cstddef>
#include <vector>

namespace cureduce::cuda_driver {

struct Shape {
  Dim3 grid;
  Dim3 block;
  std::uint32_t sharedBytes;
  void* stream;
};

/// CUlaunchAttribute
struct Attribute {
  enum class Id : int { Cooperative = 2, Cluster = 4, EarlyStart = 6 };

  Id id;
  /// A flag is in `x`.
  alignas(8) Dim3 value;
  std::byte rest[52];
};

/// CUlaunchConfig
struct Configuration {
  Shape shape;
  const Attribute* attributes;
  std::uint32_t attributeCount;
};

inline std::vector<Attribute> attributesOf(const Launch& launch) {
  std::vector<Attribute> attributes;
  if (launch.cooperative)
    attributes.push_back({Attribute::Id::Cooperative});
  if (launch.cluster != Dim3{})
    attributes.push_back({Attribute::Id::Cluster, launch.cluster});
  return attributes;
}

} // namespace cureduce::cuda_driver
