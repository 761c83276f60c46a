// Applies replacements to a source.
#pragma once

#include "kernel/edit/edit.h"

namespace cureduce {

/// Whether `range` has text on both sides of `offset`, so that an insertion there is inside it.
inline bool surrounds(Range range, std::uint32_t offset) {
  return range.begin < offset && offset < range.end;
}

/// Any two replacements are disjoint or nested. Insertions at one offset keep their order, and of
/// two replacements of one range the first is the outer.
Source splice(const Source& base, std::span<const Replacement* const> replacements);

} // namespace cureduce
