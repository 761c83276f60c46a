// The part of `main` that gives the kernel its inputs.
#pragma once

#include "reducer/result/repro/draft.h"

namespace cureduce::repro {

void allocateBuffers(Draft& draft);
/// Gives the buffers, and the globals that the case sets, their first content.
void uploadInputs(Draft& draft);

/// Keeps the first content of the other globals, as a launch may change it. Gives the calls that
/// put it back.
std::vector<std::string> saveOtherGlobals(Draft& draft, const Signature& signature);

} // namespace cureduce::repro
