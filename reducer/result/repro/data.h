// The part of `main` that gives the kernel its inputs.
#pragma once

#include "reducer/result/repro/draft.h"

namespace cureduce::repro {

void allocateBuffers(Draft& draft);
/// Declares the pointer to a buffer that is a variable.
void locateVariable(Draft& draft, const Signature& signature, std::uint32_t buffer);
/// Gives the buffers, and the globals that the case sets, their first content.
void uploadInputs(Draft& draft);

/// Keeps the first content of a variable that has been located, as a launch may change it. Gives
/// the call that puts it back.
std::string saveVariable(Draft& draft, std::uint32_t buffer);

} // namespace cureduce::repro
