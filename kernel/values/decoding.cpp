#include "kernel/values/decoding.h"

#include "kernel/values/binding.h"

#include <algorithm>

namespace cureduce {
namespace {

using enum Type::Kind;

constexpr std::uint64_t mostNumbersListed = 64;
/// So short a buffer reads best with its zeros.
constexpr std::uint64_t longestListedWhole = 4;

bool isBlank(const Value& value) {
  return value == Value{Null{}} || value == Value{Integer{0}} || value == Value{0.0} ||
         value == Value{Fields{}} || value == Value{Elements{}};
}

Value valueAt(std::span<const Type> types, const Slot& slot, std::span<const std::uint8_t> bytes) {
  const Type& type = types[slot.type];
  if (type.kind == Struct) {
    Fields fields;
    for (const Member* member : distinctMembersOf(types, type))
      if (Value value = valueAt(types, slot.member(*member), bytes); !isBlank(value))
        fields.members.push_back({member->name, std::move(value)});
    return {std::move(fields)};
  }
  if (type.kind == Array) {
    Elements elements;
    for (std::uint64_t index = 0; index < type.count; ++index)
      elements.items.push_back(valueAt(types, slot.element(types, type.element, index), bytes));
    while (!elements.items.empty() && isBlank(elements.items.back()))
      elements.items.pop_back();
    return {std::move(elements)};
  }
  if (type.kind == Pointer || type.kind == Void)
    return {Null{}};
  const Scalar scalar = scalarAt(types, slot);
  const Bits bits = load(scalar, bytes);
  return valueOf(scalar, bits);
}

} // namespace

Value valueOf(const Scalar& scalar, Bits bits) {
  return scalar.isFloating() ? Value{doubleOf(scalar, bits)} : Value{integerOf(scalar, bits)};
}

Value valueIn(std::span<const Type> types, TypeId type, std::span<const std::uint8_t> bytes) {
  return valueAt(types, {type}, bytes);
}

std::optional<std::vector<Value>> fewItemsIn(std::span<const Type> types, const Extent& extent,
                                             const Blob& content) {
  std::uint64_t count = (bytesInUse(content) + extent.elementSize - 1) / extent.elementSize;
  if (count * scalarsOf(types, extent.element).size() > mostNumbersListed)
    return std::nullopt;
  if (count != 0 && extent.count <= longestListedWhole)
    count = extent.count;

  Bytes used(count * extent.elementSize);
  std::copy_n(content.bytes().begin(), std::min(content.size(), used.size()), used.begin());
  Elements listed;
  for (std::uint64_t start = 0; start < used.size(); start += extent.elementSize)
    listed.items.push_back(valueIn(types, extent.element, std::span(used).subspan(start)));
  // No list gives bytes in padding, or a bool of 2.
  if (contentOf(types, {.kind = Pointer, .element = extent.element}, listed).copy() != used)
    return std::nullopt;
  return std::move(listed.items);
}

std::uint64_t bytesInUse(const Blob& content) {
  const ByteRanges used = content.used();
  for (const auto& [begin, end] : llvm::reverse(used))
    if (const std::uint64_t bytes = bytesInUse(content.bytes().subspan(begin, end - begin)))
      return begin + bytes;
  return 0;
}

std::uint64_t bytesInUse(std::span<const std::uint8_t> content) {
  return asText(content).find_last_not_of('\0') + 1;
}

} // namespace cureduce
