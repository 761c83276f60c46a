// What step zero refuses, so that no input can exhaust memory or the stack. docs/sources.md states
// these figures.
#pragma once

#include "frontend/step_zero/words.h"

namespace cureduce::frontend {

inline constexpr std::uintmax_t maxFileBytes = 16 << 20;
/// Of the user's own code, with all that its macros expand to on the way.
inline constexpr std::uint64_t maxTokens = 2'000'000;
inline constexpr int maxNesting = 200;
/// In one expression, where each may make the syntax tree one level deeper.
inline constexpr std::size_t maxOperators = 1'000;

/// Throws `BadInput` beyond the last two.
void checkDepth(const Program& program);

} // namespace cureduce::frontend
