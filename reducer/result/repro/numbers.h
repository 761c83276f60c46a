// Device data as the plain numbers of host code, which may not be able to use the kernel's types.
#pragma once

#include "kernel/values/scalars.h"

namespace cureduce::repro {

/// A scalar of at most eight whole bytes.
struct Number : Scalar {
  /// The bits that count: all of them, except in a byte of bit-fields.
  Bits mask = 0;

  bool hasTypeOf(const Number& other) const {
    return kind == other.kind && size == other.size && mask == other.mask;
  }
};

Number unsignedNumber(std::uint32_t size, std::uint64_t offset = 0);

/// Bit-fields and `bool` become bytes, and a wider number two words.
std::vector<Number> numbersOf(std::span<const Type> types, TypeId type);
/// Whether an object of `size` bytes that holds these numbers is an array of the first.
bool isPlainArray(std::span<const Number> numbers, std::uint64_t size);

/// Not for a pointer.
std::string hostTypeOf(const Scalar& number);
/// A NaN with a payload has no literal, nor has a pointer that is not null.
bool hasLiteral(const Scalar& number, Bits bits);
std::string literalOf(const Scalar& number, Bits bits);
/// Such as `%u`, and the argument that goes with it.
std::string printfFormatOf(const Scalar& number);
std::string widened(const Scalar& number, const std::string& expression);

} // namespace cureduce::repro
