// The patterns of the table's rows (see `Row::pattern`): what one matches, and all that it spells.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cureduce::emulator::instructions {

/// The mnemonic and the modifiers of a spelling.
std::vector<std::string_view> wordsOf(std::string_view spelling);

/// As for ptxas, modifiers may come in any order, but types and matrix layouts keep theirs.
bool matches(std::string_view pattern, std::span<const std::string_view> words);

std::vector<std::string> expand(std::string_view pattern);

} // namespace cureduce::emulator::instructions
