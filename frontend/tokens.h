// A text as Clang's lexer splits it, with no preprocessing.
#pragma once

#include "kernel/case/source.h"

namespace cureduce {

/// Without comments. Safe on any text, and from any thread.
std::vector<Range> tokensOf(std::string_view text);
/// The same, with the tokens in the text of each `asm` statement in place of its string literals.
/// These are what a size counts.
std::vector<Range> countedTokensOf(std::string_view text);

} // namespace cureduce
