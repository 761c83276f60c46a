// Tensor maps, textures and surfaces as plain data. A case holds them as structs of these layouts,
// which the emulator reads as they are. For a GPU, the driver makes its opaque objects from them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace cureduce {

/// The arguments of cuTensorMapEncodeTiled. It is as large as a CUtensorMap.
struct TensorMap {
  static constexpr unsigned mostDimensions = 5;
  /// CUtensorMapDataType
  enum class Element : std::uint8_t {
    Uint8,
    Uint16,
    Uint32,
    Int32,
    Uint64,
    Int64,
    Half,
    Float,
    Double,
    BFloat16,
    FloatFlushed,
    Tf32,
    Tf32Flushed,
  };
  /// Tells a description from other bytes, on its way out of a captured program.
  static constexpr std::uint64_t captureMark = 0x70616d726f736e74;

  std::uint64_t data = 0;
  /// In bytes, from the second dimension on.
  std::array<std::uint64_t, mostDimensions - 1> strides{};
  /// The innermost first. Zeros follow the last.
  std::array<std::uint32_t, mostDimensions> dims{};
  std::array<std::uint16_t, mostDimensions> box{};
  /// 0 counts as 1.
  std::array<std::uint8_t, mostDimensions> elementStrides{};
  Element element = Element::Uint8;
  /// These two are in bytes, or 0.
  std::uint8_t swizzle = 0;
  std::uint8_t interleave = 0;
  std::uint8_t fillsNan = 0;
  /// Only where a kernel has set it.
  std::uint8_t givenRank = 0;
  std::uint64_t mark = 0;
  std::array<std::uint8_t, 40> unused{};

  unsigned rank() const {
    return givenRank != 0 ? givenRank : std::ranges::find(dims, 0) - dims.begin();
  }
  unsigned strideOfElements(unsigned dimension) const {
    return std::max<unsigned>(elementStrides[dimension], 1);
  }
  /// 0 for no known type.
  unsigned elementBytes() const {
    constexpr std::array<std::uint8_t, 13> sizes{1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
    return std::size_t(element) < sizes.size() ? sizes[std::size_t(element)] : 0;
  }
};

/// What cuTexObjectCreate or cuSurfObjectCreate is told. The kernel's handle is a pointer to it.
struct Texture {
  /// CUarray_format
  enum class Element : std::uint8_t {
    None,
    Uint8,
    Uint16,
    Uint32,
    Int8 = 8,
    Int16,
    Int32,
    Half = 16,
    Float = 32,
  };
  /// Linear memory has one dimension and no address modes. An array's data lie row after row.
  enum class Memory : std::uint8_t { Array, Linear, Pitched };
  /// CUaddress_mode
  enum class Edge : std::uint8_t { Wrap, Clamp, Mirror, Border };

  std::uint64_t data = 0;
  /// In bytes, of `Pitched` memory.
  std::uint64_t pitch = 0;
  /// In texels. Zeros follow the last.
  std::array<std::uint32_t, 3> size{};
  std::array<float, 4> border{};
  Memory memory = Memory::Array;
  Element element = Element::Uint8;
  /// 0 counts as 1.
  std::uint8_t channels = 0;
  std::array<Edge, 3> edges{};
  std::uint8_t filtersLinearly = 0;
  std::uint8_t hasNormalizedCoordinates = 0;
  /// Whether an integer is read as a float from 0 or -1 to 1.
  std::uint8_t readsNormalized = 0;
  /// Whether the last dimension counts layers. A row of layers has the size [width, 0, layers].
  std::uint8_t isLayered = 0;

  unsigned channelCount() const { return std::max<unsigned>(channels, 1); }
  unsigned channelBytes() const {
    return element == Element::Uint8 || element == Element::Int8 ? 1
           : element == Element::Uint32 || element == Element::Int32 || element == Element::Float
               ? 4
               : 2;
  }
  std::uint64_t texelBytes() const { return std::uint64_t{channelBytes()} * channelCount(); }
  std::uint64_t extent(unsigned dimension) const { return std::max(size[dimension], 1U); }
  std::uint64_t rowBytes() const {
    return memory == Memory::Pitched ? pitch : size[0] * texelBytes();
  }
  std::uint64_t bytes() const {
    return rowBytes() * (extent(1) * extent(2) - 1) + size[0] * texelBytes();
  }
};

} // namespace cureduce
