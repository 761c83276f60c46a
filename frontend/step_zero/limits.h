// What step zero refuses, so that no input can exhaust memory or the stack. docs/sources.md states
// these figures.
#pragma once

#include "frontend/step_zero/words.h"

namespace cureduce::frontend {

inline constexpr std::uintmax_t maxFileBytes = 16 << 20;
/// Of the user's own code, with all that its macros expand to on the way.
inline constexpr std::uint64_t maxTokens = 2'000'000;
inline constexpr std::size_t maxNesting = 200;
/// In one expression, where each may make the syntax tree one level deeper.
inline constexpr std::size_t maxOperators = 2'000;
/// In one chain of `else if`, for the same reason.
inline constexpr std::size_t maxBranches = 2'000;

/// Throws `BadInput` beyond the last three.
void checkDepth(const Program& program);

} // namespace cureduce::frontend
