// Spellings that only nvcc takes, changed into those that mean the same to Clang too.
#pragma once

#include "frontend/step_zero/flatten/words.h"

namespace cureduce::frontend {

void respellForClang(Program& program);

} // namespace cureduce::frontend
