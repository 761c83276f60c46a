#include "capture/inject/descriptors.h"

#include "capture/inject/driver.h"
#include "capture/inject/nvidia.h"

#include <cstring>
#include <map>
#include <mutex>
#include <optional>

namespace cureduce::capture {
namespace {

using namespace nvidia;

using OpaqueMap = std::array<std::uint64_t, sizeof(TensorMap) / sizeof(std::uint64_t)>;

constexpr Address firstArray = madeUpAddresses | Address{1} << 54;
constexpr unsigned arrayBits = 40;

struct Known {
  std::mutex mutex;
  std::map<OpaqueMap, TensorMap> maps;
  /// By where the program had them made.
  std::map<const void*, TensorMap> latest;
  /// Each has a made-up address by its place here.
  std::vector<std::uint64_t> arrays;
};

/// It is never destroyed, as other threads may call the driver while the process exits.
Known& known() {
  static auto* const all = new Known;
  return *all;
}

OpaqueMap opaqueAt(const void* bytes) {
  OpaqueMap map;
  std::memcpy(map.data(), bytes, sizeof map);
  // CUTLASS clears this hint for small tensors, after the driver has made the map.
  map[1] &= ~(std::uint64_t{1} << 21);
  return map;
}

TensorMap describe(const TiledMapArguments& given) {
  TensorMap map{.data = given.data,
                .element = TensorMap::Element(given.element),
                .swizzle = bytesOfMode(given.swizzle, leastSwizzle),
                .interleave = bytesOfMode(given.interleave, leastInterleave),
                .fillsNan = std::uint8_t(given.fill),
                .mark = TensorMap::captureMark};
  std::copy_n(given.dims, given.rank, map.dims.begin());
  std::copy_n(given.strides, given.rank - 1, map.strides.begin());
  std::copy_n(given.box, given.rank, map.box.begin());
  std::copy_n(given.elementStrides, given.rank, map.elementStrides.begin());
  return map;
}

std::optional<Texture> textureOfArray(std::uint64_t array) {
  ArrayDescription description;
  if (driver("cuArray3DGetDescriptor_v2", &description, array) != 0 ||
      (description.flags & ArrayDescription::cubes) != 0)
    return std::nullopt;
  const std::scoped_lock lock(known().mutex);
  std::vector<std::uint64_t>& arrays = known().arrays;
  if (std::ranges::count(arrays, array) == 0)
    arrays.push_back(array);
  Texture texture{.data = firstArray +
                          (Address(std::ranges::find(arrays, array) - arrays.begin()) << arrayBits),
                  .element = Texture::Element(description.element),
                  .channels = std::uint8_t(description.channels),
                  .isLayered = (description.flags & ArrayDescription::layered) != 0};
  std::ranges::copy(description.size, texture.size.begin());
  return texture;
}

std::optional<Texture> textureOf(const ResourceDescription& resource) {
  using enum ResourceDescription::Kind;
  if (resource.kind == Array || resource.kind == Mipmaps)
    return resource.kind == Array ? textureOfArray(resource.data) : std::nullopt;
  Texture texture{.data = resource.data,
                  .memory =
                      resource.kind == Linear ? Texture::Memory::Linear : Texture::Memory::Pitched,
                  .element = Texture::Element(resource.element),
                  .channels = std::uint8_t(resource.channels)};
  if (resource.kind == Linear) {
    texture.size[0] = resource.width / texture.texelBytes();
  } else {
    texture.size = {std::uint32_t(resource.width), std::uint32_t(resource.height)};
    texture.pitch = resource.pitch;
  }
  return texture;
}

std::optional<Texture> textureAt(Address address) {
  const std::uint64_t handle = handleAt(address);
  const bool isSurface = address == addressOfHandle(handle, true);
  ResourceDescription resource;
  TextureDescription how{.flags = TextureDescription::readsIntegers};
  if (driver(isSurface ? "cuSurfObjectGetResourceDesc" : "cuTexObjectGetResourceDesc", &resource,
             handle) != 0 ||
      (!isSurface && driver("cuTexObjectGetTextureDesc", &how, handle) != 0))
    return std::nullopt;
  std::optional<Texture> texture = textureOf(resource);
  // Packed and compressed formats have higher numbers.
  if (!texture || texture->element > Texture::Element::Float ||
      (how.flags & TextureDescription::convertsSrgb) != 0)
    return std::nullopt;
  std::ranges::transform(how.edges, texture->edges.begin(),
                         [](int edge) { return Texture::Edge(edge); });
  texture->border = how.border;
  texture->filtersLinearly = how.filter;
  texture->hasNormalizedCoordinates = (how.flags & TextureDescription::normalizesCoordinates) != 0;
  texture->readsNormalized = (how.flags & TextureDescription::readsIntegers) == 0 &&
                             texture->element < Texture::Element::Half &&
                             texture->channelBytes() < 4;
  return texture;
}

/// 0 where there is none.
std::uint64_t arrayAt(Address address) {
  const std::scoped_lock lock(known().mutex);
  const std::size_t index = (address - firstArray) >> arrayBits;
  return index < known().arrays.size() ? known().arrays[index] : 0;
}

} // namespace

void followTensorMaps(Role role, const void* arguments) {
  const std::scoped_lock lock(known().mutex);
  const void* const place = *static_cast<const void* const*>(arguments);
  if (role == Role::MakeTensorMap)
    known().latest[place] = describe(*static_cast<const TiledMapArguments*>(arguments));
  const auto map = known().latest.find(place);
  if (map == known().latest.end())
    return;
  if (role == Role::MoveTensorMap) {
    // The place may have got a copy of another map since. Only the address may differ.
    OpaqueMap moved = opaqueAt(place);
    moved[0] = map->second.data;
    if (const auto same = known().maps.find(moved); same != known().maps.end())
      map->second = same->second;
    else
      return;
    map->second.data = static_cast<const Address*>(arguments)[1];
  }
  known().maps[opaqueAt(place)] = map->second;
}

void describeTensorMapsIn(std::span<std::byte> bytes, Address start) {
  constexpr std::size_t alignment = 64;
  const std::scoped_lock lock(known().mutex);
  for (std::size_t at = -start % alignment;
       !known().maps.empty() && at + sizeof(TensorMap) <= bytes.size(); at += alignment)
    if (const auto map = known().maps.find(opaqueAt(&bytes[at])); map != known().maps.end())
      std::memcpy(&bytes[at], &map->second, sizeof(TensorMap));
}

Stretch madeUpStretchAt(Address address) {
  const bool isArray = address >= firstArray;
  const std::optional<Texture> texture =
      isArray ? textureOfArray(arrayAt(address)) : textureAt(address);
  if (!texture)
    return {};
  const Stretch stretch = isArray ? Stretch{texture->data, texture->data + texture->bytes()}
                                  : Stretch{address, address + sizeof(Texture)};
  return stretch.contains(address) && stretch.begin % handleSpacing == 0 ? stretch : Stretch{};
}

int readMadeUp(Address address, std::span<std::byte> bytes) {
  constexpr int invalidValue = 1;
  const bool isArray = address >= firstArray;
  const std::optional<Texture> texture =
      isArray ? textureOfArray(arrayAt(address)) : textureAt(address);
  if (!texture || bytes.size() != (isArray ? texture->bytes() : sizeof(Texture)))
    return invalidValue;
  if (!isArray) {
    std::memcpy(bytes.data(), &*texture, sizeof(Texture));
    return 0;
  }
  const ArrayCopy copy = copyOutOf(*texture, arrayAt(address), {.host = bytes.data()});
  return driver("cuMemcpy3D_v2", &copy);
}

} // namespace cureduce::capture
