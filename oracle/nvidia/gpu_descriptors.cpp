#include "oracle/nvidia/gpu_descriptors.h"

#include "kernel/values/descriptor_types.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce {

using namespace cuda_driver;

void encodeTensorMap(const Driver& driver, std::span<std::uint8_t> bytes) {
  TensorMap map;
  std::memcpy(static_cast<void*>(&map), bytes.data(), sizeof map);
  std::array<std::uint64_t, TensorMap::mostDimensions> dims{};
  std::array<std::uint32_t, TensorMap::mostDimensions> box{};
  std::array<std::uint32_t, TensorMap::mostDimensions> steps{};
  for (unsigned dimension = 0; dimension < dims.size(); ++dimension)
    std::tie(dims[dimension], box[dimension], steps[dimension]) =
        std::tuple(map.dims[dimension], map.box[dimension], map.strideOfElements(dimension));
  alignas(sizeof map) std::array<std::uint8_t, sizeof map> encoded{};
  driver.call("cuTensorMapEncodeTiled", encoded.data(), int(map.element), map.rank(), map.data,
              dims.data(), map.strides.data(), box.data(), steps.data(),
              modeOfBytes(map.interleave, leastInterleave), modeOfBytes(map.swizzle, leastSwizzle),
              0, int{map.fillsNan});
  std::ranges::copy(encoded, bytes.begin());
}

TextureObjects::TextureObjects(const Driver& driver, const Inputs& inputs,
                               const std::vector<DeviceAddress>& addresses)
    : driver_(driver), targets_(addresses) {
  for (auto [buffer, target] : llvm::zip(allocatedBuffers(inputs), targets_)) {
    if (buffer.type >= inputs.types.size() || !isTextureOrSurface(inputs.types[buffer.type]))
      continue;
    auto texture = descriptorAt<Texture>(buffer, 0);
    const Relocation& data = *dataOfDescriptor(buffer, 0);
    texture.data = addresses[data.buffer] + data.offset;
    target = create(texture, isSurface(inputs.types[buffer.type]));
  }
}

TextureObjects::~TextureObjects() {
  for (const auto& [destroy, object] : llvm::reverse(objects_))
    Driver::Call<std::uint64_t>(driver_, destroy).attempt(object);
}

std::uint64_t TextureObjects::arrayFor(const Texture& texture, bool isSurface) {
  const auto [entry, isNew] = arrays_.try_emplace(texture.data);
  std::uint64_t& array = entry->second;
  if (isNew) {
    const ArrayDescription description{
        {texture.size[0], texture.size[1], texture.size[2]},
        int(texture.element),
        texture.channelCount(),
        ArrayDescription::forSurfaces | (texture.isLayered != 0 ? ArrayDescription::layered : 0)};
    driver_.call("cuArray3DCreate_v2", &array, &description);
    objects_.emplace_back("cuArrayDestroy", array);
  }
  ArrayCopy copy = copyOutOf(texture, array,
                             {.memory = ArrayCopy::Side::Memory::Device, .device = texture.data});
  if (isSurface)
    surfaces_.push_back(copy);
  std::swap(copy.from, copy.to);
  driver_.call("cuMemcpy3D_v2", &copy);
  return array;
}

std::uint64_t TextureObjects::create(const Texture& texture, bool isSurface) {
  using Kind = ResourceDescription::Kind;
  ResourceDescription resource{Kind::Pitched,          texture.data,    int(texture.element),
                               texture.channelCount(), texture.size[0], texture.extent(1),
                               texture.pitch};
  if (texture.memory == Texture::Memory::Array)
    resource = {Kind::Array, arrayFor(texture, isSurface)};
  else if (texture.memory == Texture::Memory::Linear)
    resource = {Kind::Linear, texture.data, resource.element, resource.channels, texture.bytes()};
  const TextureDescription how{
      .edges = {int(texture.edges[0]), int(texture.edges[1]), int(texture.edges[2])},
      .filter = texture.filtersLinearly,
      .flags =
          (texture.readsNormalized != 0 ? 0 : TextureDescription::readsIntegers) |
          (texture.hasNormalizedCoordinates != 0 ? TextureDescription::normalizesCoordinates : 0),
      .border = texture.border};
  std::uint64_t handle = 0;
  if (isSurface)
    driver_.call("cuSurfObjectCreate", &handle, &resource);
  else
    driver_.call("cuTexObjectCreate", &handle, &resource, &how, nullptr);
  objects_.emplace_back(isSurface ? "cuSurfObjectDestroy" : "cuTexObjectDestroy", handle);
  return handle;
}

void TextureObjects::readSurfaces() const {
  for (const ArrayCopy& copy : surfaces_)
    driver_.call("cuMemcpy3D_v2", &copy);
}

} // namespace cureduce
