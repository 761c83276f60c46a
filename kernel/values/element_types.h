// The type and the number of the elements in a buffer or an array.
#pragma once

#include "kernel/case/signature.h"
#include "kernel/case/value.h"

namespace cureduce {

/// The signature's types, and after them the numbers that any case may name with `type`.
std::vector<Type> typesOf(const Signature& signature);

/// By its spelling, or by another usual name such as `uint8_t` or `float32`.
std::optional<TypeId> typeNamed(std::span<const Type> types, std::string_view name);

bool holdsPointers(std::span<const Type> types, TypeId type);

struct Extent {
  TypeId element = 0;
  std::uint64_t count = 0;
  std::uint64_t elementSize = 1;

  std::uint64_t bytes() const { return count * elementSize; }
};

/// What `elements` make of a pointer or an array. Behind a `void*` they are bytes, unless they name
/// a type. Throws `BadInput` for an unknown type, or more than `limits::bufferBytes`.
Extent extentOf(std::span<const Type> types, const Type& holder, const Elements& elements);

} // namespace cureduce
