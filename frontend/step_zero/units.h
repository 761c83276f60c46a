// Merges the sources of a case into one program.
#pragma once

#include "frontend/step_zero/prune/survey.h"

namespace cureduce::frontend {

/// A header that both have read alike stays only once. What each keeps to itself is renamed where
/// the names clash, and a function that another source may call is not inlined.
void addUnit(Program& program, Program unit, Frontend& frontend, const Compile& compile);

} // namespace cureduce::frontend
