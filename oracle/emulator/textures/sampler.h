// Reads a texture at the coordinates of all lanes, as the CUDA guide's "Texture Fetching" says.
#pragma once

#include "kernel/case/descriptors.h"
#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

struct Sample {
  /// For x, y and z, of which the first `dimensions` count. A layer stands in z.
  std::array<std::array<double, warpSize>, 3> coordinates{};
  unsigned dimensions = 1;
  /// Whether they are whole numbers, which choose a texel without a filter.
  bool areIndices = false;
  Tags marks{};
  LaneMask lanes = 0;
};

/// Gives the lanes their four channels.
void sample(Machine& machine, const Texture& texture, const Sample& where,
            std::array<Register, 4>& channels);

} // namespace cureduce::emulator
