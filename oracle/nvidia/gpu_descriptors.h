// Has the driver make its own tensor maps, textures and surfaces from those of a case.
#pragma once

#include "kernel/case/inputs.h"
#include "oracle/nvidia/driver.h"

#include <functional>

namespace cureduce {

/// Replaces the `TensorMap` at the start of `bytes`, whose `data` is an address on the GPU.
void encodeTensorMap(const Driver& driver, std::span<std::uint8_t> bytes);

/// The textures and surfaces of one launch.
class TextureObjects {
public:
  /// `addresses` are those of the buffers, whose data must be on the GPU.
  TextureObjects(const Driver& driver, const Inputs& inputs,
                 const std::vector<DeviceAddress>& addresses);
  TextureObjects(const TextureObjects&) = delete;
  TextureObjects& operator=(const TextureObjects&) = delete;
  ~TextureObjects();

  /// What the kernel gets for a pointer to each buffer: its address, or the handle that it
  /// describes.
  const std::vector<DeviceAddress>& targets() const { return targets_; }
  /// Copies what the kernel has written to surfaces back to their data.
  void readSurfaces() const;

private:
  std::uint64_t create(const Texture& texture, bool isSurface);
  std::uint64_t arrayFor(const Texture& texture, bool isSurface);

  const Driver& driver_;
  std::vector<DeviceAddress> targets_;
  /// Surfaces and textures with the same data share their array.
  std::map<DeviceAddress, std::uint64_t> arrays_;
  std::vector<cuda_driver::ArrayCopy> surfaces_;
  /// Each with the call that destroys it.
  std::vector<std::pair<const char*, std::uint64_t>> objects_;
};

} // namespace cureduce
