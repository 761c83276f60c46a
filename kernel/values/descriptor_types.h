// The types of tensor maps, textures and surfaces, whose members are the keys of the case file.
#pragma once

#include "kernel/case/descriptors.h"
#include "kernel/case/inputs.h"

#include <cstring>

namespace cureduce {

/// The keys under which a case file gives them.
inline constexpr std::string_view tensorMapKey = "tensor_map";
inline constexpr std::string_view textureKey = "texture";
inline constexpr std::string_view surfaceKey = "surface";

/// A struct with the layout of `TensorMap`.
TypeId addTensorMapType(std::vector<Type>& types);
/// A pointer to a struct with the layout of `Texture`. `key` is that of a texture or a surface.
TypeId addHandleType(std::vector<Type>& types, std::string_view key);

bool isTensorMap(const Type& type);
/// For the struct, which is the element of a buffer of one.
bool isTextureOrSurface(const Type& type);
bool isSurface(const Type& type);
/// The key for a tensor map or for a handle; else empty.
std::string_view descriptorKeyOf(std::span<const Type> types, const Type& type);

/// Zeros follow the region's content.
template <class Descriptor>
Descriptor descriptorAt(const Region& region, std::uint64_t offset) {
  Descriptor descriptor;
  if (offset < region.content.size())
    std::memcpy(static_cast<void*>(&descriptor), &region.content.bytes()[offset],
                std::min(sizeof descriptor, region.content.size() - offset));
  return descriptor;
}

/// The pointer to the data of the descriptor at this offset; null where there is none.
const Relocation* dataOfDescriptor(const Region& region, std::uint64_t offset);

/// Why the driver would refuse the map; empty where it would not.
std::string flawOf(const TensorMap& map);
/// Throws `BadInput` for a descriptor that the driver would refuse.
void requireValidDescriptors(const Inputs& inputs);

} // namespace cureduce
