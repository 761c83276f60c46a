// Code that is an error to Clang, and at most a warning to nvcc.
#pragma once

#include "frontend/parse/diagnostics.h"
#include "frontend/parse/input.h"

#include <clang/Frontend/CompilerInstance.h>

namespace cureduce::frontend {

/// Accepts a jump past an initialiser, and a `__shared__` object whose constructor never runs.
void acceptWhatNvccAccepts(clang::CompilerInstance& compiler, const Diagnostics& diagnostics);

/// Whether a `__host__ __device__` function may have called a host function. Such a source is read
/// again after `acceptHostCalls`, which can change what a call of an overloaded name means.
bool mayCallHost(const std::vector<Diagnostics::Error>& errors);
void acceptHostCalls(Input& input);

} // namespace cureduce::frontend
