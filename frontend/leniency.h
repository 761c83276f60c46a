// Code that is an error to Clang, and at most a warning to nvcc.
#pragma once

#include "frontend/diagnostics.h"

#include <clang/Frontend/CompilerInstance.h>

namespace cureduce::frontend {

/// Accepts a jump past an initialiser, and a `__shared__` object whose constructor never runs.
void acceptWhatNvccAccepts(clang::CompilerInstance& compiler, const Diagnostics& diagnostics);

} // namespace cureduce::frontend
