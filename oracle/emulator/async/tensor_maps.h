// Which bytes a copy through a tensor map moves.
#pragma once

#include "kernel/case/descriptors.h"
#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// The one at a lane's generic address. Stops the run where there is none that the emulator knows.
TensorMap tensorMapAt(Machine& machine, std::uint64_t address, unsigned lane);

/// Where a swizzle of so many bytes moves a shared address: it permutes the pieces of 16 bytes in a
/// line of 128 by the line's number.
constexpr std::uint64_t swizzled(std::uint64_t address, unsigned swizzle, unsigned firstLine = 0) {
  return swizzle == 0 ? address : address ^ ((address / 128 - firstLine) % (swizzle / 16) * 16);
}

/// The pieces of one copy, which all have the same size.
struct Pieces {
  struct Piece {
    /// 0 for one beyond the edge of the tensor.
    std::uint64_t far = 0;
    /// From the start of the tile.
    std::uint64_t near = 0;
  };

  unsigned size = 4;
  std::vector<Piece> all;
};

/// `corner` has a coordinate for each dimension. The pieces are single elements where `byElement`.
Pieces piecesOfBox(const TensorMap& map, std::span<const std::int32_t> corner, bool byElement);

} // namespace cureduce::emulator
