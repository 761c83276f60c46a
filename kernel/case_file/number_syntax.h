// One number of a case file, read and written. What TOML has no literal for stands in quotes: an
// enumerator, an integer beyond 63 bits, and a NaN with its significand, as in "nan(0x1)".
#pragma once

#include "kernel/case_file/toml_entry.h"
#include "kernel/values/scalars.h"

namespace cureduce {

/// Rejects what the scalar cannot hold. `type` is the scalar's.
Bits readNumber(const Entry& entry, const Scalar& scalar, const Type& type);

std::string writeNumber(Bits bits, const Scalar& scalar, const Type& type);

} // namespace cureduce
