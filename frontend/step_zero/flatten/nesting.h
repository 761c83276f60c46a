// Refuses code whose syntax tree would be too deep for the stack, before any parser sees it.
#pragma once

#include "frontend/step_zero/flatten/words.h"

namespace cureduce::frontend {

/// Throws `BadInput` past the limits on brackets, operators and branches.
void checkNesting(const Program& program);

} // namespace cureduce::frontend
