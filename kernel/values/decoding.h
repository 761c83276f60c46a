// From bytes back to values.
#pragma once

#include "kernel/values/element_types.h"
#include "kernel/values/scalars.h"

namespace cureduce {

Value valueOf(const Scalar& scalar, Bits bits);

/// The value that these bytes hold, without their padding and with null for any pointer. Members
/// and last elements that are zero are left out.
Value valueIn(std::span<const Type> types, TypeId type, std::span<const std::uint8_t> bytes);

/// The first elements of a buffer, where they are few enough to be written out, only zeros follow
/// them, and they give every byte of it.
std::optional<std::vector<Value>> fewItemsIn(std::span<const Type> types, const Extent& extent,
                                             const Blob& content);

/// Up to the last that is not zero.
std::uint64_t bytesInUse(std::span<const std::uint8_t> content);
std::uint64_t bytesInUse(const Blob& content);

} // namespace cureduce
