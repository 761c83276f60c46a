// How much a case holds besides its source.
#pragma once

#include "kernel/case.h"
#include "kernel/inputs.h"

namespace cureduce {

/// The members stand in the order of their weight, so the lesser is the simpler case.
struct DataSize {
  std::uint64_t threads = 0;
  /// The input numbers that are not zero.
  std::uint64_t values = 0;
  /// Of buffers and dynamic shared memory.
  std::uint64_t bytes = 0;
  /// About the bits that it takes to write those numbers down; 1 for each that is 1.
  std::uint64_t magnitude = 0;
  /// Flags, named outputs, globals with a value, dimensions, and a cooperative launch.
  std::uint64_t settings = 0;

  auto operator<=>(const DataSize&) const = default;
};

DataSize dataSizeOf(const Case& kernelCase, const Inputs& inputs);

} // namespace cureduce
