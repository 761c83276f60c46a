#include "kernel/case/value.h"

#include <bit>

namespace cureduce {

bool Value::operator==(const Value& other) const {
  const auto* real = std::get_if<double>(&form);
  const auto* otherReal = std::get_if<double>(&other.form);
  if (real != nullptr && otherReal != nullptr)
    return std::bit_cast<std::uint64_t>(*real) == std::bit_cast<std::uint64_t>(*otherReal);
  return form == other.form;
}

} // namespace cureduce
