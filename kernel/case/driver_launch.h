// A launch in the terms of NVIDIA's driver. The structs are declared here, so that the build needs
// no NVIDIA header.
#pragma once

#include "kernel/case/launch.h"

#include <cstddef>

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

} // namespace cureduce::cuda_driver
