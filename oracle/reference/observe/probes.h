// Finds the expressions whose values are worth recording.
#pragma once

#include "frontend/frontend.h"

namespace cureduce::observation {

struct Probe {
  Range range;
  Type::Kind kind = Type::Kind::Signed;
  std::uint32_t size = 0;
  bool isBitField = false;

  bool operator==(const Probe&) const = default;
};

/// The scalar values, other than constants, in the kernel and in the functions that it names.
/// In a template, an expression counts only if it has one type in all instantiations.
std::vector<Probe> probesOf(const Unit& unit);

} // namespace cureduce::observation
