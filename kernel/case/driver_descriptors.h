// Descriptors in the terms of NVIDIA's driver, both ways. The structs are declared here, so that
// the build needs no NVIDIA header.
#pragma once

#include "kernel/case/descriptors.h"

#include <bit>
#include <cstddef>

namespace cureduce::cuda_driver {

/// The arguments of cuTensorMapEncodeTiled.
struct TiledMapArguments {
  void* map;
  int element;
  std::uint32_t rank;
  std::uint64_t data;
  const std::uint64_t* dims;
  const std::uint64_t* strides;
  const std::uint32_t* box;
  const std::uint32_t* elementStrides;
  int interleave;
  int swizzle;
  int promotion;
  int fill;
};

/// The driver counts the powers of two from `least` bytes, with 0 for none.
constexpr int modeOfBytes(unsigned bytes, unsigned least) { return std::bit_width(bytes / least); }
constexpr std::uint8_t bytesOfMode(unsigned mode, unsigned least) {
  return mode == 0 ? 0 : least << (mode - 1);
}
inline constexpr unsigned leastSwizzle = 32;
inline constexpr unsigned leastInterleave = 16;

/// CUDA_RESOURCE_DESC
struct ResourceDescription {
  enum class Kind : int { Array, Mipmaps, Linear, Pitched };

  Kind kind = Kind::Array;
  /// A CUarray, or an address.
  std::uint64_t data = 0;
  int element = 0;
  unsigned channels = 0;
  /// Of linear memory, the width is in bytes.
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t pitch = 0;
  std::byte rest[96]{};
};

/// CUDA_TEXTURE_DESC
struct TextureDescription {
  static constexpr unsigned readsIntegers = 1;
  static constexpr unsigned normalizesCoordinates = 2;
  static constexpr unsigned convertsSrgb = 16;

  int edges[3]{};
  int filter = 0;
  unsigned flags = 0;
  std::byte mipmaps[20]{};
  std::array<float, 4> border{};
  std::byte rest[48]{};
};

/// CUDA_ARRAY3D_DESCRIPTOR
struct ArrayDescription {
  static constexpr unsigned layered = 1;
  static constexpr unsigned forSurfaces = 2;
  static constexpr unsigned cubes = 4;

  std::size_t size[3]{};
  int element = 0;
  unsigned channels = 0;
  unsigned flags = 0;
};

/// CUDA_MEMCPY3D
struct ArrayCopy {
  struct Side {
    enum class Memory : int { Host = 1, Device, Array };

    std::size_t start[4]{};
    Memory memory = Memory::Host;
    void* host = nullptr;
    std::uint64_t device = 0;
    std::uint64_t array = 0;
    void* reserved = nullptr;
    std::size_t pitch = 0;
    std::size_t height = 0;
  };

  Side from;
  Side to;
  std::size_t rowBytes = 0;
  std::size_t height = 0;
  std::size_t depth = 0;
};

/// From the texture's array to memory that is laid out as its `data`.
inline ArrayCopy copyOutOf(const Texture& texture, std::uint64_t array, ArrayCopy::Side to) {
  to.pitch = texture.rowBytes();
  to.height = texture.extent(1);
  return {{.memory = ArrayCopy::Side::Memory::Array, .array = array},
          to,
          texture.rowBytes(),
          texture.extent(1),
          texture.extent(2)};
}

} // namespace cureduce::cuda_driver
