// The arithmetic of atomics and of warp reductions, on single values.
#pragma once

#include "oracle/emulator/machine/register.h"

namespace cureduce::emulator {

/// Applies an operation with two operands. Any unset bit makes the whole result unset.
inline Scalar combine(const Operation& operation, Scalar a, Scalar b) {
  Lanes first{a.value};
  Lanes second{b.value};
  Lanes combined;
  const std::array<const Lanes*, 2> operands{&first, &second};
  Lanes* result = &combined;
  operation.compute(operation, &result, operands.data());
  return {combined[0], std::uint8_t(a.marks() | b.marks()),
          (a.unset | b.unset) != 0 ? ~std::uint64_t{0} : 0};
}

} // namespace cureduce::emulator
