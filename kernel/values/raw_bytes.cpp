#include "kernel/values/raw_bytes.h"

#include "kernel/values/descriptor_types.h"

#include <llvm/ADT/StringRef.h>

namespace cureduce {
namespace {

constexpr std::string_view rawBytesSpelling = "bytes";
constexpr std::uint64_t pointerBytes = 8;

TypeId addType(std::vector<Type>& types, Type type) {
  const auto known = std::ranges::find(types, type.spelling, &Type::spelling);
  if (known != types.end() && type.kind <= Type::Kind::Pointer)
    return known - types.begin();
  types.push_back(std::move(type));
  return types.size() - 1;
}

} // namespace

bool isRawBytes(const Type& type) {
  // No type of C++ has a member that starts with a digit or with `+`.
  return type.spelling == rawBytesSpelling && !type.members.empty() &&
         type.members.front().name.find_first_of("+0") == 0;
}

TypeId addPointerType(std::vector<Type>& types) {
  const TypeId nothing = addType(types, {Type::Kind::Void, "void"});
  return addType(types, {Type::Kind::Pointer, "void*", pointerBytes, pointerBytes, nothing});
}

TypeId addByteArray(std::vector<Type>& types, std::uint64_t size, std::uint64_t alignment) {
  const TypeId byte = addType(types, {Type::Kind::Unsigned, "unsigned char", 1, 1});
  return addType(types, {Type::Kind::Array, fmt::format("unsigned char[{}]", size), size, alignment,
                         byte, false, size});
}

TypeId addRawBytes(std::vector<Type>& types, std::uint64_t size, std::uint64_t alignment,
                   const Fields& shape) {
  std::map<std::uint64_t, bool> areMaps;
  for (const auto& [name, value] : shape.members)
    if (std::uint64_t offset = 0; !llvm::StringRef(name).getAsInteger(10, offset))
      areMaps[offset] = std::holds_alternative<Fields>(value.form);
  Type record{Type::Kind::Struct, std::string(rawBytesSpelling), size, alignment};
  std::uint64_t end = 0;
  const auto fillUpTo = [&](std::uint64_t offset) {
    if (offset > end)
      record.members.push_back(
          {fmt::format("+{}", end), addByteArray(types, offset - end), 8 * end});
  };
  for (const auto& [offset, isMap] : areMaps)
    if (const std::uint64_t own = isMap ? sizeof(TensorMap) : pointerBytes;
        offset >= end && offset < size && size - offset >= own) {
      fillUpTo(offset);
      record.members.push_back({std::to_string(offset),
                                isMap ? addTensorMapType(types) : addPointerType(types),
                                8 * offset});
      end = offset + own;
    }
  fillUpTo(size);
  return addType(types, std::move(record));
}

} // namespace cureduce
