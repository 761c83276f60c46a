#include "oracle/emulator/instructions/pattern.h"

#include "oracle/emulator/instructions/modifiers.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce::emulator::instructions {
namespace {

constexpr std::pair<std::string_view, std::string_view> sets[] = {
    {"<bits>", "b16|b32|b64"},
    {"<signed>", "s16|s32|s64"},
    {"<unsigned>", "u16|u32|u64"},
    {"<int>", "<signed>|<unsigned>"},
    {"<anyint>", "s8|u8|<int>"},
    {"<word>", "s32|u32"},
    {"<wide>", "s32|u32|s64|u64"},
    {"<f16>", "f16|f16x2"},
    {"<bf16>", "bf16|bf16x2"},
    {"<round>", "rn|rz|rm|rp"},
    {"<integral>", "rni|rzi|rmi|rpi"},
    {"<order>", "eq|ne|lt|le|gt|ge"},
    {"<floatorder>", "<order>|equ|neu|ltu|leu|gtu|geu|num|nan"},
    {"<logic>", "and|or|xor"},
    {"<tile>", "m16n16k16|m32n8k16|m8n32k16"},
};

void addAlternatives(std::string_view text, std::vector<std::string_view>& words) {
  for (const std::string_view word : llvm::split(text, '|')) {
    const auto* set = std::ranges::find(sets, word, [](const auto& each) { return each.first; });
    if (set == std::end(sets))
      words.push_back(word);
    else
      addAlternatives(set->second, words);
  }
}

struct Slot {
  explicit Slot(llvm::StringRef text) : optional(text.consume_back("?")) {
    addAlternatives(text, alternatives);
  }

  bool takes(std::string_view word) const { return llvm::is_contained(alternatives, word); }

  bool optional;
  std::vector<std::string_view> alternatives;
};

bool keepsItsPlace(std::string_view word) {
  return dataTypeNamed(word) || word == "row" || word == "col";
}

} // namespace

std::vector<std::string_view> wordsOf(std::string_view spelling) {
  const auto words = llvm::split(spelling, '.');
  return {words.begin(), words.end()};
}

bool matches(std::string_view pattern, std::span<const std::string_view> words) {
  const auto [mnemonics, slots] = llvm::StringRef(pattern).split('.');
  if (!llvm::is_contained(llvm::split(mnemonics, '|'), llvm::StringRef(words.front())))
    return false;

  std::vector<std::string_view> left(words.begin() + 1, words.end());
  for (const llvm::StringRef text : llvm::split(slots, '.')) {
    const Slot slot(text);
    const auto word = std::ranges::find_if(left, [&](auto each) { return slot.takes(each); });
    if (word != left.end() &&
        (!keepsItsPlace(*word) || std::none_of(left.begin(), word, keepsItsPlace)))
      left.erase(word);
    else if (!slot.optional)
      return false;
  }
  return left.empty();
}

std::vector<std::string> expand(std::string_view pattern) {
  std::vector<std::string> spellings{""};
  for (const std::string_view text : wordsOf(pattern)) {
    const Slot slot(text);
    std::vector<std::string> longer;
    for (const std::string& start : spellings) {
      if (slot.optional)
        longer.push_back(start);
      for (const std::string_view word : slot.alternatives)
        longer.push_back(fmt::format("{}{}{}", start, start.empty() ? "" : ".", word));
    }
    spellings = std::move(longer);
  }
  return spellings;
}

} // namespace cureduce::emulator::instructions
