// Buffers that a case file describes by a rule: `fill`, `iota` and `random`.
#pragma once

#include "kernel/values/element_types.h"
#include "kernel/values/scalars.h"

#include <functional>

namespace cureduce {

/// The bits of a scalar, given its number among all the scalars of the buffer.
using Pattern = std::function<Bits(const Scalar& scalar, std::uint64_t index)>;

/// Pointers stay null. `pattern` may be called from several threads.
Blob patterned(std::span<const Type> types, const Extent& extent, const Pattern& pattern);

/// 0, 1, 2 and so on, wrapped to the type.
Bits iota(const Scalar& scalar, std::uint64_t index);

/// Uniform from `least` to `greatest`, both included. Case files rely on the exact values, so they
/// must never change.
Bits randomBetween(const Scalar& scalar, Bits least, Bits greatest, std::uint64_t seed,
                   std::uint64_t index);

/// For an array of such scalars: the value that all have, unless that is zero.
std::optional<Bits> fillIn(const Scalar& scalar, std::span<const std::uint8_t> array);
bool holdsIota(const Scalar& scalar, std::span<const std::uint8_t> array);

} // namespace cureduce
