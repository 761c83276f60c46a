// The scalars that a type is made of, and their values as bits, numbers and text.
#pragma once

#include "kernel/case/signature.h"
#include "kernel/case/value.h"

namespace cureduce {

using Bits = unsigned __int128;

/// A number or a pointer, at its place in an object.
struct Scalar {
  Type::Kind kind = Type::Kind::Unsigned;
  TypeId type = 0;
  /// The bytes that hold it.
  std::uint64_t offset = 0;
  std::uint32_t size = 0;
  /// Its bits in those bytes: all of them, unless it is a bit-field.
  std::uint32_t firstBit = 0;
  std::uint32_t width = 0;
  /// The way to it from the object, such as `.taps[2].gain`. Empty for the object itself.
  std::string path;

  bool isFloating() const {
    return kind == Type::Kind::Float || kind == Type::Kind::Half || kind == Type::Kind::BFloat16;
  }
};

inline bool isAggregate(const Type& type) {
  return type.kind == Type::Kind::Array || type.kind == Type::Kind::Struct;
}

/// An object inside another: of which type, and where.
struct Slot {
  TypeId type = 0;
  std::uint64_t bitOffset = 0;
  std::optional<std::uint32_t> bitWidth;

  std::uint64_t offset() const { return bitOffset / 8; }
  Slot member(const Member& member) const {
    return {member.type, bitOffset + member.bitOffset, member.bitWidth};
  }
  Slot element(std::span<const Type> types, TypeId element, std::uint64_t index) const {
    return {element, bitOffset + index * types[element].size * 8};
  }
};

/// The slot must not hold an aggregate.
Scalar scalarAt(std::span<const Type> types, const Slot& slot);

/// The named members that do not overlap: of a union's alternatives, the first of the largest.
std::vector<const Member*> distinctMembersOf(std::span<const Type> types, const Type& record);

/// In the order of their declaration. Padding holds none.
std::vector<Scalar> scalarsOf(std::span<const Type> types, TypeId type);

/// `object` starts where the scalar's offset counts from. Bytes past its end read as zero.
Bits load(const Scalar& scalar, std::span<const std::uint8_t> object);
void store(const Scalar& scalar, Bits bits, std::span<std::uint8_t> object);

/// Not for a floating scalar.
Integer integerOf(const Scalar& scalar, Bits bits);
/// A NaN keeps its payload, at the top of the significand.
double doubleOf(const Scalar& scalar, Bits bits);
/// The shortest text that reads back as this number. A NaN is `nan` or `-nan`.
std::string textOf(const Scalar& scalar, Bits bits);

/// Integers wrap, and floats round to nearest.
Bits bitsOf(const Scalar& scalar, Integer number);
Bits bitsOf(const Scalar& scalar, double number);

/// The least and the greatest value of a scalar that is not floating.
std::pair<Integer, Integer> rangeOf(const Scalar& scalar);
/// The stored bits of a floating scalar's significand.
std::uint32_t significandWidth(const Scalar& scalar);

} // namespace cureduce
