#include "kernel/values/element_types.h"

#include "support/error.h"
#include "support/limits.h"
#include "support/spelling.h"

#include <array>
#include <llvm/ADT/STLExtras.h>

namespace cureduce {
namespace {

using enum Type::Kind;

struct Number {
  std::string_view name;
  Type::Kind kind;
  std::uint64_t size;
  std::array<std::string_view, 4> aliases;
};

constexpr auto numbers = std::to_array<Number>({
    {"bool", Bool, 1},
    {"signed char", Signed, 1, {"int8", "int8_t", "char"}},
    {"unsigned char", Unsigned, 1, {"uint8", "uint8_t", "uchar", "byte"}},
    {"short", Signed, 2, {"int16", "int16_t"}},
    {"unsigned short", Unsigned, 2, {"uint16", "uint16_t", "ushort"}},
    {"int", Signed, 4, {"int32", "int32_t"}},
    {"unsigned int", Unsigned, 4, {"uint32", "uint32_t", "uint", "unsigned"}},
    {"long long", Signed, 8, {"int64", "int64_t", "long"}},
    {"unsigned long long", Unsigned, 8, {"uint64", "uint64_t", "unsigned long", "size_t"}},
    {"half", Half, 2, {"float16", "__half", "fp16"}},
    {"bfloat16", BFloat16, 2, {"__nv_bfloat16", "nv_bfloat16", "bf16"}},
    {"float", Float, 4, {"float32"}},
    {"double", Float, 8, {"float64"}},
});

TypeId elementTypeOf(std::span<const Type> types, const Type& holder, const std::string& name) {
  if (name.empty())
    return types[holder.element].size == 0 ? *typeNamed(types, "byte") : holder.element;
  const std::optional<TypeId> named = typeNamed(types, name);
  if (!named)
    fail(ExitStatus::BadInput, "unknown element type '{}'{}", name,
         suggestionFor(name, namesOf(numbers)));
  return *named;
}

} // namespace

std::vector<Type> typesOf(const Signature& signature) {
  std::vector<Type> types = signature.types;
  for (const Number& number : numbers)
    types.push_back({number.kind, std::string(number.name), number.size, number.size});
  return types;
}

std::optional<TypeId> typeNamed(std::span<const Type> types, std::string_view name) {
  for (const Number& number : numbers)
    if (!name.empty() && llvm::is_contained(number.aliases, name))
      name = number.name;
  // From the back, so that a source's own typedef cannot change what a usual name means.
  for (TypeId type = types.size(); type-- > 0;)
    if (types[type].spelling == name && types[type].size != 0)
      return type;
  return std::nullopt;
}

bool holdsPointers(std::span<const Type> types, TypeId type) {
  if (types[type].kind == Array)
    return holdsPointers(types, types[type].element);
  return types[type].kind == Pointer ||
         llvm::any_of(types[type].members,
                      [&](const Member& member) { return holdsPointers(types, member.type); });
}

Extent extentOf(std::span<const Type> types, const Type& holder, const Elements& elements) {
  const TypeId element = elementTypeOf(types, holder, elements.type);
  const std::uint64_t size = types[element].size;
  // Each number in an element is described by itself.
  if (size > limits::elementBytes.most)
    fail(ExitStatus::BadInput, "{} is {}; name a smaller one with `type`", types[element].spelling,
         limits::elementBytes.passed());
  const std::uint64_t given =
      std::max(elements.items.size(), (elements.raw.size() + size - 1) / size);
  const std::uint64_t count =
      holder.kind == Array ? holder.size / size : elements.count.value_or(given);
  if (count > limits::oneBuffer.most / size)
    fail(ExitStatus::BadInput, "{} elements of {} are {}", count, types[element].spelling,
         limits::oneBuffer.passed());
  return {element, count, size};
}

} // namespace cureduce
