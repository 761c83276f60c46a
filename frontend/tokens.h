// A text as Clang's lexer splits it, with no preprocessing.
#pragma once

#include "kernel/case/source.h"

namespace cureduce {

/// Without comments. Safe on any text, and from any thread.
std::vector<Range> tokensOf(std::string_view text);

} // namespace cureduce
