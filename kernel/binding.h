// Gives a case's values the types of its kernel's signature.
#pragma once

#include "kernel/case.h"
#include "kernel/inputs.h"

namespace cureduce {

/// Integers wrap to their type, as an edit may have narrowed it; the case file's reader is the one
/// that refuses a value out of range. Throws `BadInput` where a parameter has no value, or one of
/// the wrong shape.
Inputs bind(const Case& kernelCase, const Signature& signature);

} // namespace cureduce
