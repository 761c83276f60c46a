// How the emulator lays out addresses. The top byte names a region, and objects lie so far apart in
// it that an address which has run out of its object still names that object.
#pragma once

#include <cstdint>
#include <optional>

namespace cureduce::emulator {

enum class AddressRegion : std::uint8_t {
  Global = 0x1d,
  Constant = 0x25,
  Shared = 0x2d,
  Local = 0x3d,
  Code = 0x4d
};

constexpr AddressRegion regionOf(std::uint64_t address) { return AddressRegion(address >> 56); }
constexpr std::uint64_t startOf(AddressRegion region) { return std::uint64_t(region) << 56; }

/// Buffers, global and constant variables and heap blocks each lie in the middle of a window.
inline constexpr unsigned globalWindowBits = 36;
inline constexpr std::uint64_t globalWindows = 1 << 20;
/// An address in the shared state space must fit in 32 bits.
inline constexpr unsigned sharedWindowBits = 22;
inline constexpr std::uint64_t sharedWindows = 1 << 10;
/// The last windows lead to the other blocks of a cluster, each of which has so many.
inline constexpr std::uint64_t windowsOfOtherBlock = 32;
inline constexpr std::uint64_t ownSharedWindows = sharedWindows - 16 * windowsOfOtherBlock;
/// Turns an address in the shared state space into a generic one.
inline constexpr std::uint64_t sharedBase = startOf(AddressRegion::Shared) | std::uint64_t{1} << 48;

/// The rank of the other block that a shared address leads to, if it does.
constexpr std::optional<std::uint32_t> blockNamedBy(std::uint64_t address) {
  const std::uint32_t window = std::uint32_t(address) >> sharedWindowBits;
  return window < ownSharedWindows
             ? std::nullopt
             : std::optional((window - ownSharedWindows) / windowsOfOtherBlock);
}
/// What such an address has more than the same place in the own block.
constexpr std::uint64_t distanceToBlock(std::optional<std::uint32_t> rank) {
  return rank ? (ownSharedWindows + *rank * windowsOfOtherBlock) << sharedWindowBits : 0;
}
/// A descriptor of `wgmma` keeps only so many bits of a shared address.
inline constexpr unsigned descriptorAddressBits = 18;

/// For a pointer of which it is not known whether it is in the shared state space.
constexpr std::uint64_t asGeneric(std::uint64_t pointer) {
  return pointer >> 32 == 0 ? pointer + sharedBase : pointer;
}

/// A place in the stack of whichever thread uses it. Generic and local addresses are the same.
struct LocalAddress {
  static constexpr std::uint32_t fieldMask = 0xfff;
  /// Keeps a small underrun from borrowing from the other fields.
  static constexpr std::uint32_t bias = 1 << 30;
  static constexpr std::uint32_t oddLifeBit = 1U << 31;

  std::uint32_t offset = 0;
  /// One more than an index into `Function::locals`, or 0 for an address that names no variable.
  std::uint32_t variable = 0;
  /// Tells the variable's call from others.
  std::uint32_t serial = 0;
  /// Tells a loop's variable from the same one in the trip before.
  bool isOddLife = false;

  static constexpr LocalAddress from(std::uint64_t address) {
    const std::uint32_t variable = std::uint32_t(address >> 32) & fieldMask;
    const std::uint32_t life = variable != 0 ? address & oddLifeBit : 0;
    return {std::uint32_t(address) - life - bias, variable,
            std::uint32_t(address >> 44) & fieldMask, life != 0};
  }
  constexpr std::uint64_t bits() const {
    return startOf(AddressRegion::Local) | std::uint64_t{serial} << 44 |
           std::uint64_t{variable} << 32 | (offset + bias + (isOddLife ? oddLifeBit : 0));
  }
};

/// Each lane's pointer to a named local lies this much past that of the lane before it.
inline constexpr std::uint64_t laneDistance = 1 << 24;

/// What a pointer means when this lane uses it. One to a local of another lane misses the variable.
constexpr std::uint64_t asUsedBy(unsigned lane, std::uint64_t pointer) {
  const bool named =
      regionOf(pointer) == AddressRegion::Local && LocalAddress::from(pointer).variable != 0;
  return pointer - (named ? lane * laneDistance : 0);
}

/// The same for the pointers to a loop's variable in all trips.
constexpr std::uint64_t inAnyLife(std::uint64_t value) {
  return regionOf(value) == AddressRegion::Local ? value | LocalAddress::oddLifeBit : value;
}

constexpr std::uint64_t functionAddress(std::uint32_t index) {
  return startOf(AddressRegion::Code) | std::uint64_t{index} << 8;
}
constexpr std::uint32_t functionIndex(std::uint64_t address) { return address >> 8; }

/// The same for two pointers into one object.
constexpr std::uint64_t windowOf(std::uint64_t address) {
  if (regionOf(address) == AddressRegion::Global || regionOf(address) == AddressRegion::Constant)
    return address >> globalWindowBits;
  return address >> (regionOf(address) == AddressRegion::Local ? 32 : sharedWindowBits);
}

} // namespace cureduce::emulator
