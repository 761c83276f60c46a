// Gives a case's values the types of its kernel's signature.
#pragma once

#include "kernel/case/case.h"
#include "kernel/case/inputs.h"
#include "kernel/values/scalars.h"

namespace cureduce {

/// Integers wrap to their type, as an edit may have narrowed it; the case file's reader is the one
/// that refuses a value out of range. Throws `BadInput` where a parameter has no value, or one of
/// the wrong shape.
Inputs bind(const Case& kernelCase, const Signature& signature);

/// Empty unless the value is a number that the slot can take, or a null pointer.
std::optional<Bits> numberFor(std::span<const Type> types, const Slot& slot, const Value& value);

/// The first bytes of a buffer or an array, with zeros for its pointers. Zeros follow them.
Blob contentOf(std::span<const Type> types, const Type& holder, const Elements& elements);

} // namespace cureduce
