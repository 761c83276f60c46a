// The smallest operand of PTX: a name with an offset, a constant expression, or a text.
#pragma once

#include "ptx/lexer.h"

#include <cstdint>

namespace cureduce::ptx {

struct Term {
  enum class Kind : std::uint8_t { Name, Integer, Float, Double, Text };

  Kind kind = Kind::Integer;
  /// A name after `!`, or after `-`.
  bool inverted = false;
  bool negated = false;
  /// Or the text, without its quotes.
  std::string_view name;
  /// The bits of a number, or the offset of a name.
  std::uint64_t value = 0;

  /// A number as an operand of `bits` bits, which is floating point or not.
  std::uint64_t as(unsigned bits, bool floating) const;
};

Term readTerm(Lexer& lexer);
/// A plain number, with no operator after it.
std::uint64_t readCount(Lexer& lexer);

constexpr std::uint64_t lowBits(unsigned count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

} // namespace cureduce::ptx
