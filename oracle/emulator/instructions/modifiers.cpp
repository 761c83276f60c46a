#include "oracle/emulator/instructions/modifiers.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce::emulator {
namespace {

using enum DataType::Kind;
using enum Modifier;
using enum Rounding;

template <class Value>
struct Named {
  std::string_view name;
  Value value;
};

constexpr Named<DataType> types[] = {
    {"pred", {Unsigned, 1}},  {"b8", {Unsigned, 8}},     {"b16", {Unsigned, 16}},
    {"b32", {Unsigned, 32}},  {"b64", {Unsigned, 64}},   {"u2", {Unsigned, 2}},
    {"u4", {Unsigned, 4}},    {"u8", {Unsigned, 8}},     {"u16", {Unsigned, 16}},
    {"u32", {Unsigned, 32}},  {"u64", {Unsigned, 64}},   {"s2", {Signed, 2}},
    {"s4", {Signed, 4}},      {"s8", {Signed, 8}},       {"s16", {Signed, 16}},
    {"s32", {Signed, 32}},    {"s64", {Signed, 64}},     {"f16", {Float, 16, 10}},
    {"bf16", {Float, 16, 7}}, {"tf32", {Float, 19, 10}}, {"f32", {Float, 32, 23}},
    {"f64", {Float, 64, 52}}, {"e4m3", {Float, 8, 3}},   {"e5m2", {Float, 8, 2}},
};

constexpr Named<Rounding> roundings[] = {
    {"rna", NearestAway}, {"rz", TowardZero}, {"rzi", TowardZero}, {"rm", Down},
    {"rmi", Down},        {"rp", Up},         {"rpi", Up},
};

constexpr Named<std::uint8_t> comparisons[] = {
    {"eq", Equal},
    {"ne", Less | Greater},
    {"lt", Less},
    {"le", Less | Equal},
    {"gt", Greater},
    {"ge", Greater | Equal},
    {"lo", Less},
    {"ls", Less | Equal},
    {"hi", Greater},
    {"hs", Greater | Equal},
    {"equ", Equal | Unordered},
    {"neu", Less | Greater | Unordered},
    {"ltu", Less | Unordered},
    {"leu", Less | Equal | Unordered},
    {"gtu", Greater | Unordered},
    {"geu", Greater | Equal | Unordered},
    {"num", Less | Equal | Greater},
    {"nan", Unordered},
};

constexpr Named<Modifier> flags[] = {
    {"add", Add},
    {"and", And},
    {"ftz", Ftz},
    {"hi", Hi},
    {"max", Max},
    {"min", Min},
    {"NaN", NaN},
    {"or", Or},
    {"po", PlusOne},
    {"relu", Relu},
    {"sat", Sat},
    {"satfinite", SatFinite},
    {"shiftamt", ShiftAmount},
    {"shr7", Shr7},
    {"shr15", Shr15},
    {"wrap", Wrap},
    {"xor", Xor},
    {"xorsign", XorSign},
};

template <class Value, std::size_t Size>
std::optional<Value> lookUp(const Named<Value> (&table)[Size], std::string_view name) {
  for (const auto& entry : table)
    if (entry.name == name)
      return entry.value;
  return std::nullopt;
}

/// Reads a word such as "m16n8k16", and leaves `modifiers` alone for any other.
void readShape(llvm::StringRef word, Modifiers& modifiers) {
  const auto read = [&](llvm::StringRef letter, std::uint8_t& extent) {
    return word.consume_front(letter) && !word.consumeInteger(10, extent);
  };
  if (read("m", modifiers.m) && read("n", modifiers.n))
    read("k", modifiers.k);
}

std::optional<Selector> readSelector(llvm::StringRef text) {
  Selector selector;
  if (text.empty())
    return selector;
  const llvm::StringRef digits = text.drop_front();
  if ((text[0] != 'b' && text[0] != 'h') || digits.empty() ||
      digits.size() > selector.parts.size() || !llvm::all_of(digits, llvm::isDigit))
    return std::nullopt;
  selector.bits = text[0] == 'b' ? 8 : 16;
  for (const char digit : llvm::reverse(digits))
    selector.parts[selector.count++] = digit - '0';
  return selector;
}

} // namespace

std::optional<DataType> dataTypeNamed(std::string_view name) {
  const bool packed = name.ends_with("x2");
  auto type = lookUp(types, name.substr(0, name.size() - (packed ? 2 : 0)));
  if (type)
    type->packed = packed;
  return type;
}

std::optional<Modifiers> readModifiers(std::span<const std::string_view> words,
                                       std::string_view selectors) {
  Modifiers modifiers;
  std::size_t typeCount = 0;
  for (const std::string_view word : words) {
    if (const auto type = dataTypeNamed(word))
      modifiers.types.at(typeCount++) = *type;
    if (const auto flag = lookUp(flags, word))
      modifiers.flags |= 1U << static_cast<unsigned>(*flag);
    modifiers.rounding = lookUp(roundings, word).value_or(modifiers.rounding);
    modifiers.relations = lookUp(comparisons, word).value_or(modifiers.relations);
    readShape(word, modifiers);
  }

  llvm::StringRef rest = selectors;
  for (Selector& selector : modifiers.selectors) {
    const auto [text, after] = rest.split(',');
    const auto read = readSelector(text);
    if (!read)
      return std::nullopt;
    selector = *read;
    rest = after;
  }
  return rest.trim(',').empty() ? std::optional(modifiers) : std::nullopt;
}

} // namespace cureduce::emulator
