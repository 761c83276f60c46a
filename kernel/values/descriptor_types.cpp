#include "kernel/values/descriptor_types.h"

#include "kernel/values/raw_bytes.h"
#include "support/error.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce {
namespace {

constexpr std::string_view tensorMapSpelling = "CUtensorMap";

class Members {
public:
  explicit Members(std::vector<Type>& types) : types_(types) {
    members_.push_back({"data", addPointerType(types)});
  }

  /// `count` is 0 for a single value.
  void add(std::string name, std::size_t offset, Type type, std::uint64_t count = 0) {
    types_.push_back(type);
    if (count != 0)
      types_.push_back({Type::Kind::Array, fmt::format("{}[{}]", type.spelling, count),
                        type.size * count, type.size, TypeId(types_.size() - 1), false, count});
    members_.push_back({std::move(name), TypeId(types_.size() - 1), 8 * offset});
  }

  TypeId finish(std::string_view spelling, std::uint64_t size, std::uint64_t alignment) {
    types_.push_back({.kind = Type::Kind::Struct,
                      .spelling = std::string(spelling),
                      .size = size,
                      .alignment = alignment,
                      .members = std::move(members_)});
    return types_.size() - 1;
  }

private:
  std::vector<Type>& types_;
  std::vector<Member> members_;
};

Type unsignedOf(std::uint64_t size) {
  return {Type::Kind::Unsigned, fmt::format("uint{}_t", 8 * size), size, size};
}

Type choiceAmong(std::vector<Type::Constant> names) {
  Type type = unsignedOf(1);
  type.enumerators = std::move(names);
  return type;
}

const Type flag{Type::Kind::Bool, "bool", 1, 1};

std::string flawOf(const Texture& texture, std::uint64_t dataBytes, bool isSurface) {
  if (texture.size[0] == 0 || texture.element == Texture::Element::None)
    return "it needs a `size` and a `type`";
  if (!llvm::is_contained({1U, 2U, 4U}, texture.channelCount()))
    return "it must have 1, 2 or 4 channels";
  if (isSurface && texture.memory != Texture::Memory::Array)
    return "a surface needs an array";
  if (texture.rowBytes() < texture.size[0] * texture.texelBytes())
    return "its `pitch` is less than a row";
  if (texture.bytes() > dataBytes)
    return fmt::format("its `data` must have {} bytes", texture.bytes());
  return "";
}

} // namespace

TypeId addTensorMapType(std::vector<Type>& types) {
  static_assert(sizeof(TensorMap) == 128);
  constexpr unsigned most = TensorMap::mostDimensions;
  Members members(types);
  members.add("type", offsetof(TensorMap, element),
              choiceAmong({{"uint8", 0},
                           {"uint16", 1},
                           {"uint32", 2},
                           {"int32", 3},
                           {"uint64", 4},
                           {"int64", 5},
                           {"half", 6},
                           {"float", 7},
                           {"double", 8},
                           {"bfloat16", 9},
                           {"float_ftz", 10},
                           {"tf32", 11},
                           {"tf32_ftz", 12},
                           {"float16", 6},
                           {"float32", 7},
                           {"float64", 8}}));
  members.add("dims", offsetof(TensorMap, dims), unsignedOf(4), most);
  members.add("strides", offsetof(TensorMap, strides), unsignedOf(8), most - 1);
  members.add("box", offsetof(TensorMap, box), unsignedOf(2), most);
  members.add("element_strides", offsetof(TensorMap, elementStrides), unsignedOf(1), most);
  members.add("swizzle", offsetof(TensorMap, swizzle), unsignedOf(1));
  members.add("interleave", offsetof(TensorMap, interleave), unsignedOf(1));
  members.add("nan_fill", offsetof(TensorMap, fillsNan), flag);
  return members.finish(tensorMapSpelling, sizeof(TensorMap), 64);
}

TypeId addHandleType(std::vector<Type>& types, std::string_view key) {
  Members members(types);
  members.add("memory", offsetof(Texture, memory),
              choiceAmong({{"array", 0}, {"linear", 1}, {"pitched", 2}}));
  members.add("type", offsetof(Texture, element),
              choiceAmong({{"uint8", 1},
                           {"uint16", 2},
                           {"uint32", 3},
                           {"int8", 8},
                           {"int16", 9},
                           {"int32", 10},
                           {"half", 16},
                           {"float", 32},
                           {"float16", 16},
                           {"float32", 32}}));
  members.add("channels", offsetof(Texture, channels), unsignedOf(1));
  members.add("size", offsetof(Texture, size), unsignedOf(4), 3);
  members.add("pitch", offsetof(Texture, pitch), unsignedOf(8));
  members.add("layered", offsetof(Texture, isLayered), flag);
  members.add("address", offsetof(Texture, edges),
              choiceAmong({{"wrap", 0}, {"clamp", 1}, {"mirror", 2}, {"border", 3}}), 3);
  members.add("border", offsetof(Texture, border), {Type::Kind::Float, "float", 4, 4}, 4);
  members.add("filter", offsetof(Texture, filtersLinearly),
              choiceAmong({{"point", 0}, {"linear", 1}}));
  members.add("normalized_coords", offsetof(Texture, hasNormalizedCoordinates), flag);
  members.add("normalized_read", offsetof(Texture, readsNormalized), flag);
  // No type of C++ has such a spelling.
  const TypeId described = members.finish(fmt::format("({})", key), sizeof(Texture), 8);
  types.push_back({Type::Kind::Pointer,
                   key == textureKey ? "cudaTextureObject_t" : "cudaSurfaceObject_t", 8, 8,
                   described});
  return types.size() - 1;
}

bool isTensorMap(const Type& type) {
  return type.spelling == tensorMapSpelling && type.members.size() > 1;
}

bool isSurface(const Type& type) { return type.spelling == "(surface)"; }

bool isTextureOrSurface(const Type& type) {
  return type.spelling == "(texture)" || isSurface(type);
}

std::string_view descriptorKeyOf(std::span<const Type> types, const Type& type) {
  if (isTensorMap(type))
    return tensorMapKey;
  if (type.kind != Type::Kind::Pointer || !isTextureOrSurface(types[type.element]))
    return "";
  return types[type.element].spelling == "(texture)" ? textureKey : surfaceKey;
}

const Relocation* dataOfDescriptor(const Region& region, std::uint64_t offset) {
  const auto found = std::ranges::find(region.relocations, offset, &Relocation::at);
  return found != region.relocations.end() ? &*found : nullptr;
}

std::string flawOf(const TensorMap& map) {
  constexpr unsigned alignment = 16;
  constexpr unsigned mostInBox = 256;
  const unsigned rank = map.rank();
  if (rank == 0 || rank > TensorMap::mostDimensions || map.elementBytes() == 0)
    return "it needs 1 to 5 `dims` and a `type`";
  for (unsigned dimension = 0; dimension < rank; ++dimension) {
    if (map.box[dimension] == 0 || map.box[dimension] > mostInBox)
      return "its `box` needs a size from 1 to 256 in each dimension";
    if (map.strideOfElements(dimension) > 8)
      return "its `element_strides` may be at most 8";
    if (dimension > 0 && map.strides[dimension - 1] % alignment != 0)
      return "its `strides` must be multiples of 16 bytes";
  }
  const unsigned rowBytes = map.box[0] * map.elementBytes();
  if (!llvm::is_contained({0, 32, 64, 128}, map.swizzle))
    return "its `swizzle` must be 0, 32, 64 or 128 bytes";
  if (map.interleave == 0 && rowBytes % alignment != 0)
    return "a row of its `box` must be a multiple of 16 bytes";
  if (map.interleave == 0 && map.swizzle != 0 && rowBytes > map.swizzle)
    return "a row of its `box` is longer than its `swizzle`";
  return map.data % alignment != 0 ? "its `data` must start at a multiple of 16 bytes" : "";
}

void requireValidDescriptors(const Inputs& inputs) {
  for (const Region& region :
       llvm::concat<const Region>(inputs.parameters, inputs.buffers, inputs.globals)) {
    for (const std::uint64_t offset : region.tensorMaps) {
      TensorMap map = descriptorAt<TensorMap>(region, offset);
      map.data = dataOfDescriptor(region, offset)->offset;
      if (const std::string flaw = flawOf(map); !flaw.empty())
        fail(ExitStatus::BadInput, "the tensor map in {} is not valid: {}", region.name, flaw);
    }
    if (const Type& type = inputs.types[region.type]; isTextureOrSurface(type)) {
      const Relocation* data = dataOfDescriptor(region, 0);
      const std::uint64_t size = data != nullptr ? inputs.buffers[data->buffer].size : 0;
      if (const std::string flaw =
              flawOf(descriptorAt<Texture>(region, 0),
                     data != nullptr ? size - std::min(data->offset, size) : 0, isSurface(type));
          !flaw.empty())
        fail(ExitStatus::BadInput, "the texture or surface {} is not valid: {}", region.name, flaw);
    }
  }
}

} // namespace cureduce
