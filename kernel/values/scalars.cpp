#include "kernel/values/scalars.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fmt/format.h>
#include <llvm/ADT/APFloat.h>

namespace cureduce {
namespace {

using enum Type::Kind;
using llvm::APFloat;

constexpr std::uint32_t doubleSignificand = 52;

Bits lowBits(std::uint32_t count) { return count >= 128 ? ~Bits{0} : (Bits{1} << count) - 1; }

const llvm::fltSemantics& semanticsOf(const Scalar& scalar) {
  if (scalar.size == 2)
    return scalar.kind == BFloat16 ? APFloat::BFloat() : APFloat::IEEEhalf();
  if (scalar.size == 4)
    return APFloat::IEEEsingle();
  return scalar.size == 8 ? APFloat::IEEEdouble() : APFloat::IEEEquad();
}

APFloat converted(APFloat number, const llvm::fltSemantics& semantics) {
  bool inexact = false;
  number.convert(semantics, APFloat::rmNearestTiesToEven, &inexact);
  return number;
}

/// A conversion would quiet a signalling NaN, so its fields are moved by hand.
Bits resizedNan(Bits nan, std::uint32_t fromWidth, std::uint32_t fromSignificand,
                std::uint32_t toWidth, std::uint32_t toSignificand) {
  const Bits payload = nan << (128 - fromSignificand) >> (128 - toSignificand);
  const Bits sign = nan >> (fromWidth - 1) << (toWidth - 1);
  const Bits exponent = lowBits(toWidth - 1) & ~lowBits(toSignificand);
  return sign | exponent | (payload != 0 ? payload : Bits{1} << (toSignificand - 1));
}

void collect(std::span<const Type> types, const Slot& slot, const std::string& path,
             std::vector<Scalar>& scalars) {
  const Type& type = types[slot.type];
  if (type.kind == Array) {
    for (std::uint64_t index = 0; index < type.count; ++index)
      collect(types, slot.element(types, type.element, index), fmt::format("{}[{}]", path, index),
              scalars);
  } else if (type.kind == Struct) {
    for (const Member* member : distinctMembersOf(types, type))
      collect(types, slot.member(*member), path + "." + member->name, scalars);
  } else if (type.kind != Void) {
    scalars.push_back(scalarAt(types, slot));
    scalars.back().path = path;
  }
}

} // namespace

Scalar scalarAt(std::span<const Type> types, const Slot& slot) {
  const Type& type = types[slot.type];
  const std::uint32_t firstBit = slot.bitOffset % 8;
  const std::uint32_t width = slot.bitWidth.value_or(type.size * 8);
  return {type.kind, slot.type, slot.offset(), (firstBit + width + 7) / 8, firstBit, width};
}

std::vector<const Member*> distinctMembersOf(std::span<const Type> types, const Type& record) {
  const auto widthOf = [&](const Member* member) -> std::uint64_t {
    return member->bitWidth ? *member->bitWidth : types[member->type].size * 8;
  };
  std::vector<const Member*> members;
  for (const Member& member : record.members)
    if (!member.name.empty() && widthOf(&member) != 0)
      members.push_back(&member);
  std::ranges::sort(members, [&](const Member* first, const Member* second) {
    return std::pair(widthOf(second), first) < std::pair(widthOf(first), second);
  });

  // The members of an anonymous union overlap too, though their record is a struct.
  std::vector<const Member*> distinct;
  for (const Member* member : members)
    if (std::ranges::none_of(distinct, [&](const Member* taken) {
          return member->bitOffset < taken->bitOffset + widthOf(taken) &&
                 taken->bitOffset < member->bitOffset + widthOf(member);
        }))
      distinct.push_back(member);
  std::ranges::sort(distinct);
  return distinct;
}

std::vector<Scalar> scalarsOf(std::span<const Type> types, TypeId type) {
  std::vector<Scalar> scalars;
  collect(types, {type}, "", scalars);
  return scalars;
}

Bits load(const Scalar& scalar, std::span<const std::uint8_t> object) {
  Bits bits = 0;
  if (scalar.offset < object.size())
    std::memcpy(&bits, &object[scalar.offset],
                std::min<std::size_t>({scalar.size, sizeof bits, object.size() - scalar.offset}));
  return bits >> scalar.firstBit & lowBits(scalar.width);
}

void store(const Scalar& scalar, Bits bits, std::span<std::uint8_t> object) {
  const std::size_t size = std::min<std::size_t>(scalar.size, sizeof bits);
  if (scalar.width != size * 8) {
    const Bits mask = lowBits(scalar.width) << scalar.firstBit;
    Bits neighbours = 0;
    std::memcpy(&neighbours, &object[scalar.offset], size);
    bits = (neighbours & ~mask) | (bits << scalar.firstBit & mask);
  }
  std::memcpy(&object[scalar.offset], &bits, size);
}

Integer integerOf(const Scalar& scalar, Bits bits) {
  const bool negative = scalar.kind == Signed && (bits >> (scalar.width - 1) & 1) != 0;
  return static_cast<Integer>(negative ? bits | ~lowBits(scalar.width) : bits);
}

double doubleOf(const Scalar& scalar, Bits bits) {
  if (!scalar.isFloating())
    return scalar.kind == Signed ? static_cast<double>(integerOf(scalar, bits))
                                 : static_cast<double>(bits);
  const std::uint64_t low = bits;
  if (scalar.size == 8)
    return std::bit_cast<double>(low);
  if (const auto single = std::bit_cast<float>(static_cast<std::uint32_t>(low));
      scalar.size == 4 && !std::isnan(single))
    return single;

  const std::uint64_t high = bits >> 64;
  const APFloat number(semanticsOf(scalar), llvm::APInt(scalar.width, {low, high}));
  if (!number.isNaN())
    return converted(number, APFloat::IEEEdouble()).convertToDouble();
  return std::bit_cast<double>(static_cast<std::uint64_t>(
      resizedNan(bits, scalar.width, significandWidth(scalar), 64, doubleSignificand)));
}

std::string textOf(const Scalar& scalar, Bits bits) {
  if (scalar.kind == Pointer)
    return fmt::format("{:#x}", bits);
  if (!scalar.isFloating())
    return scalar.kind == Signed ? fmt::to_string(integerOf(scalar, bits)) : fmt::to_string(bits);

  const double exact = doubleOf(scalar, bits);
  const bool smallWhole = exact == std::trunc(exact) && std::abs(exact) < 1e9;
  for (int digits = 1; std::isfinite(exact) && !smallWhole && digits < 17; ++digits) {
    const std::string text = fmt::format("{:.{}g}", exact, digits);
    double rounded = 0;
    std::from_chars(text.data(), text.data() + text.size(), rounded);
    if (bitsOf(scalar, rounded) == bits)
      return fmt::to_string(rounded);
  }
  return fmt::to_string(exact);
}

Bits bitsOf(const Scalar& scalar, Integer number) {
  if (scalar.isFloating())
    return bitsOf(scalar, static_cast<double>(number));
  return scalar.kind == Bool ? Bits{number != 0}
                             : static_cast<Bits>(number) & lowBits(scalar.width);
}

Bits bitsOf(const Scalar& scalar, double number) {
  if (!scalar.isFloating())
    return bitsOf(scalar, std::abs(number) < 0x1p127 ? static_cast<Integer>(number) : 0);
  if (std::isnan(number))
    return resizedNan(std::bit_cast<std::uint64_t>(number), 64, doubleSignificand, scalar.width,
                      significandWidth(scalar));
  if (scalar.size == 8)
    return std::bit_cast<std::uint64_t>(number);
  if (scalar.size == 4)
    return std::bit_cast<std::uint32_t>(static_cast<float>(number));

  const llvm::APInt wide = converted(APFloat(number), semanticsOf(scalar)).bitcastToAPInt();
  Bits bits = 0;
  std::memcpy(&bits, wide.getRawData(), scalar.size);
  return bits;
}

std::pair<Integer, Integer> rangeOf(const Scalar& scalar) {
  if (scalar.kind == Bool)
    return {0, 1};
  if (scalar.kind != Signed)
    return {0, lowBits(std::min(scalar.width, 127U))};
  const Integer greatest = lowBits(scalar.width - 1);
  return {-greatest - 1, greatest};
}

std::uint32_t significandWidth(const Scalar& scalar) {
  return APFloat::semanticsPrecision(semanticsOf(scalar)) - 1;
}

} // namespace cureduce
