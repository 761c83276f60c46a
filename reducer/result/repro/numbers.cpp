#include "reducer/result/repro/numbers.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <fmt/format.h>

namespace cureduce::repro {
namespace {

using enum Type::Kind;

Bits maskOf(std::uint32_t width) { return (Bits{1} << width) - 1; }

void addBytes(const Scalar& scalar, std::vector<Number>& numbers) {
  for (std::uint32_t byte = 0; byte < scalar.size; ++byte) {
    if (numbers.empty() || numbers.back().offset != scalar.offset + byte) {
      numbers.push_back(unsignedNumber(1, scalar.offset + byte));
      numbers.back().mask = 0;
    }
    numbers.back().mask |= maskOf(scalar.width) << scalar.firstBit >> (8 * byte) & 0xff;
    numbers.back().path += scalar.path;
  }
}

std::string floatingLiteral(const Scalar& number, Bits bits) {
  const double value = doubleOf(number, bits);
  if (!std::isfinite(value))
    return std::isnan(value) ? "NAN" : value < 0 ? "-INFINITY" : "INFINITY";
  std::string text =
      number.size == 8 ? fmt::to_string(value) : fmt::to_string(static_cast<float>(value));
  if (text.find_first_of(".e") == std::string::npos)
    text += ".0";
  return number.size == 8 ? text : text + "f";
}

} // namespace

Number unsignedNumber(std::uint32_t size, std::uint64_t offset) {
  return {{.kind = Unsigned, .offset = offset, .size = size, .width = size * 8}, maskOf(size * 8)};
}

std::vector<Number> numbersOf(std::span<const Type> types, TypeId type) {
  std::vector<Number> numbers;
  for (const Scalar& scalar : scalarsOf(types, type)) {
    if (scalar.size > 8) {
      for (std::uint32_t part = 0; part < scalar.size / 8; ++part) {
        numbers.push_back(unsignedNumber(8, scalar.offset + 8 * part));
        numbers.back().path = scalar.path + (part == 0 ? " (low half)" : " (high half)");
      }
    } else if (scalar.kind == Bool || scalar.width != types[scalar.type].size * 8 ||
               scalar.firstBit != 0) {
      addBytes(scalar, numbers);
    } else {
      numbers.push_back({scalar, maskOf(scalar.width)});
    }
  }
  return numbers;
}

bool isPlainArray(std::span<const Number> numbers, std::uint64_t size) {
  return !numbers.empty() && numbers.size() * numbers.front().size == size &&
         numbers.front().mask == maskOf(numbers.front().width) &&
         std::ranges::all_of(
             numbers, [&](const Number& number) { return number.hasTypeOf(numbers.front()); });
}

std::string hostTypeOf(const Scalar& number) {
  constexpr std::array signedTypes{"signed char", "short", "int", "long long"};
  constexpr std::array unsignedTypes{"unsigned char", "unsigned short", "unsigned",
                                     "unsigned long long"};
  if (number.kind == Half || number.kind == BFloat16)
    return number.kind == Half ? "__half" : "__nv_bfloat16";
  if (number.kind == Float)
    return number.size == 8 ? "double" : "float";
  return (number.kind == Signed ? signedTypes : unsignedTypes)[std::countr_zero(number.size)];
}

bool hasLiteral(const Scalar& number, Bits bits) {
  if (number.kind == Pointer)
    return bits == 0;
  // CUDA turns NAN into a 16-bit float with a payload of its own.
  return !number.isFloating() || !std::isnan(doubleOf(number, bits)) ||
         (number.kind == Float && bits == bitsOf(number, std::nan("")));
}

std::string literalOf(const Scalar& number, Bits bits) {
  if (number.isFloating())
    return floatingLiteral(number, bits);
  if (number.kind == Bool)
    return bits != 0 ? "true" : "false";
  if (number.kind == Signed && integerOf(number, bits) == INT64_MIN)
    return "-9223372036854775807 - 1";
  return number.kind == Unsigned && bits > INT32_MAX ? fmt::format("{:#x}", bits)
                                                     : textOf(number, bits);
}

std::string printfFormatOf(const Scalar& number) {
  if (number.isFloating())
    return number.size == 8 ? "%.17g" : "%.9g";
  return fmt::format("%{}{}", number.size == 8 ? "ll" : "", number.kind == Signed ? 'd' : 'u');
}

std::string widened(const Scalar& number, const std::string& expression) {
  return number.isFloating() && number.size == 2 ? "float(" + expression + ")" : expression;
}

} // namespace cureduce::repro
