// Cuts a program down to its needed words, in a form that NVRTC reads.
#pragma once

#include "frontend/dialect/host_calls.h"
#include "frontend/step_zero/prune/needs.h"

namespace cureduce::frontend {

/// Afterwards the survey's indices of words no longer hold for `program`. Returns whether the
/// standard library's names have stayed, as `keepsLibrary` asks.
bool prune(Program& program, const Survey& survey, const Needs& needs,
           const std::vector<HostCall>& hostCalls, const Toolkit& toolkit, bool keepsLibrary);

} // namespace cureduce::frontend
