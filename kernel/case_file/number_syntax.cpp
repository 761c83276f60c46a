#include "kernel/case_file/number_syntax.h"

#include "support/spelling.h"

#include <cmath>
#include <llvm/ADT/APInt.h>
#include <llvm/ADT/StringExtras.h>

namespace cureduce {
namespace {

using llvm::StringRef;

std::optional<Bits> parseMagnitude(StringRef text) {
  llvm::APInt number;
  const unsigned radix = text.consume_front_insensitive("0x") ? 16 : 10;
  // The time to read a number grows with the square of its length.
  constexpr std::size_t mostDigits = 128;
  if (text.size() > mostDigits || text.getAsInteger(radix, number) || number.getActiveBits() > 128)
    return std::nullopt;
  number = number.zextOrTrunc(128);
  return Bits{number.getRawData()[1]} << 64 | number.getRawData()[0];
}

Bits readWhole(const Entry& entry, bool negative, Bits magnitude, const Scalar& scalar,
               const Type& type) {
  const auto [least, greatest] = rangeOf(scalar);
  const bool widest = scalar.kind == Type::Kind::Unsigned && scalar.width == 128;
  const Bits most = widest ? ~Bits{0} : static_cast<Bits>(greatest);
  if (magnitude > (negative ? -static_cast<Bits>(least) : most))
    entry.reject("{}{} does not fit {}{}, which holds {} to {}", negative ? "-" : "", magnitude,
                 type.spelling,
                 scalar.width < type.size * 8 ? fmt::format(" : {}", scalar.width) : "", least,
                 most);
  return bitsOf(scalar, static_cast<Integer>(negative ? -magnitude : magnitude));
}

Bits readEnumerator(const Entry& entry, const Scalar& scalar, const Type& type) {
  const std::string name = entry.text().substr(entry.text().rfind(':') + 1);
  const auto found = std::ranges::find(type.enumerators, name, &Type::Constant::name);
  if (found == type.enumerators.end())
    entry.reject("{} has no enumerator '{}'{}", type.spelling, name,
                 suggestionFor(name, namesOf(type.enumerators)));
  return bitsOf(scalar, found->value);
}

Bits readInteger(const Entry& entry, const Scalar& scalar, const Type& type) {
  if (const auto* boolean = entry.as<bool>())
    return Bits{*boolean};
  if (const auto* whole = entry.as<std::int64_t>())
    return readWhole(entry, *whole < 0, *whole < 0 ? -Integer{*whole} : *whole, scalar, type);
  // 1e6 is a whole number too, while a double still holds it exactly.
  if (const auto* real = entry.as<double>();
      real != nullptr && *real == std::trunc(*real) && std::abs(*real) <= 0x1p53)
    return readWhole(entry, *real < 0, static_cast<Bits>(std::abs(*real)), scalar, type);
  if (const auto* text = entry.as<std::string>()) {
    StringRef digits = *text;
    const bool negative = digits.consume_front("-");
    if (const std::optional<Bits> magnitude = parseMagnitude(digits))
      return readWhole(entry, negative, *magnitude, scalar, type);
    if (!type.enumerators.empty())
      return readEnumerator(entry, scalar, type);
  }
  entry.rejectAsNot(fmt::format("a whole number for {}", type.spelling));
}

Bits significandMask(const Scalar& scalar) { return (Bits{1} << significandWidth(scalar)) - 1; }

std::optional<Bits> parseNan(StringRef text, const Scalar& scalar) {
  const bool negative = text.consume_front("-");
  if (!text.consume_front("nan(") || !text.consume_back(")"))
    return std::nullopt;
  const Bits significand = parseMagnitude(text).value_or(0);
  if (significand == 0 || significand > significandMask(scalar))
    return std::nullopt;
  return bitsOf(scalar, negative ? -HUGE_VAL : HUGE_VAL) | significand;
}

Bits readFloating(const Entry& entry, const Scalar& scalar, const Type& type) {
  double number = 0;
  if (const auto* text = entry.as<std::string>()) {
    if (const std::optional<Bits> nan = parseNan(*text, scalar))
      return *nan;
    if (text->empty() || StringRef(*text).contains('(') || !llvm::to_float(*text, number))
      entry.rejectAsNot(fmt::format("a number for {}", type.spelling));
  } else {
    number = entry.number();
  }
  const Bits bits = bitsOf(scalar, number);
  if (std::isfinite(number) && !std::isfinite(doubleOf(scalar, bits)))
    entry.reject("{} is too large for {}", number, type.spelling);
  return bits;
}

std::string writeFloating(Bits bits, const Scalar& scalar) {
  const std::string text = textOf(scalar, bits);
  // toml++ drops the sign of a NaN.
  if (text.ends_with("nan") && bits != bitsOf(scalar, std::nan("")))
    return fmt::format("\"{}({:#x})\"", text, bits & significandMask(scalar));
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

} // namespace

Bits readNumber(const Entry& entry, const Scalar& scalar, const Type& type) {
  return scalar.isFloating() ? readFloating(entry, scalar, type) : readInteger(entry, scalar, type);
}

std::string writeNumber(Bits bits, const Scalar& scalar, const Type& type) {
  if (scalar.isFloating())
    return writeFloating(bits, scalar);
  if (scalar.kind == Type::Kind::Bool)
    return bits != 0 ? "true" : "false";
  const Integer number = integerOf(scalar, bits);
  if (const auto named = std::ranges::find(type.enumerators, number, &Type::Constant::value);
      named != type.enumerators.end())
    return tomlString(named->name);

  const bool isMask = scalar.kind == Type::Kind::Unsigned && bits > INT32_MAX;
  const std::string text = isMask ? fmt::format("{:#x}", bits) : textOf(scalar, bits);
  const bool fitsToml = isMask ? bits <= INT64_MAX : number > INT64_MIN && number <= INT64_MAX;
  return fitsToml ? text : tomlString(text);
}

} // namespace cureduce
