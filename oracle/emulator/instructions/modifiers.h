// What the words after a mnemonic say: types, rounding, comparison and flags.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace cureduce::emulator {

/// A PTX type such as `s32` or `f16x2`. Of a packed type, the functions speak of one element.
struct DataType {
  enum class Kind : std::uint8_t { Unsigned, Signed, Float };

  Kind kind = Kind::Unsigned;
  std::uint8_t bits = 0;
  std::uint8_t fractionBits = 0;
  /// Whether a register holds two elements.
  bool packed = false;

  constexpr bool isSigned() const { return kind == Kind::Signed; }
  constexpr bool isFloat() const { return kind == Kind::Float; }
  constexpr std::uint64_t mask() const { return ~std::uint64_t{0} >> (64 - bits); }
  constexpr std::uint64_t topBit() const { return std::uint64_t{1} << (bits - 1); }
  /// Zero for an unsigned type.
  constexpr std::uint64_t signBit() const { return kind == Kind::Unsigned ? 0 : topBit(); }
  /// An integer's value in 64 bits.
  constexpr std::uint64_t extend(std::uint64_t value) const {
    return ((value & mask()) ^ signBit()) - signBit();
  }
  /// A number that sorts as the integer does.
  constexpr std::int64_t rank(std::uint64_t value) const {
    return static_cast<std::int64_t>((value & mask()) ^ signBit() ^ (std::uint64_t{1} << 63));
  }

  bool operator==(const DataType&) const = default;
};

std::optional<DataType> dataTypeNamed(std::string_view name);

enum class Rounding : std::uint8_t { NearestEven, NearestAway, TowardZero, Down, Up };

/// How two numbers can stand to each other. A comparison is the set of those that make it true.
enum Relation : std::uint8_t { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

/// The modifiers that a function tests at run time. The others only choose the function.
enum class Modifier : std::uint8_t {
  Add,
  And,
  Ftz,
  Hi,
  Max,
  Min,
  NaN,
  Or,
  PlusOne,
  Relu,
  Sat,
  SatFinite,
  ShiftAmount,
  Shr7,
  Shr15,
  Wrap,
  Xor,
  XorSign,
};

/// The `.b3210` or `.h1` on an operand of a video instruction.
struct Selector {
  /// Of each part: 8 or 16, or 0 where the operand has no selector.
  std::uint8_t bits = 0;
  std::uint8_t count = 0;
  /// The last digit comes first.
  std::array<std::uint8_t, 4> parts{};
};

struct Modifiers {
  /// In the order of the text.
  std::array<DataType, 4> types{};
  std::uint32_t flags = 0;
  Rounding rounding = Rounding::NearestEven;
  std::uint8_t relations = 0;
  /// Of the result and the first two operands.
  std::array<Selector, 3> selectors{};
  /// The shape of a matrix product.
  std::uint8_t m = 0, n = 0, k = 0;

  constexpr DataType type() const { return types[0]; }
  constexpr bool has(Modifier modifier) const {
    return (flags >> static_cast<unsigned>(modifier) & 1) != 0;
  }
};

/// `words` have matched a row of the table. Gives nothing where `selectors` are malformed.
std::optional<Modifiers> readModifiers(std::span<const std::string_view> words,
                                       std::string_view selectors);

} // namespace cureduce::emulator
