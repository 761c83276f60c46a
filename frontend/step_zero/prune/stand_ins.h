// NVRTC has no standard headers. This replaces what the needed words take from them.
#pragma once

#include "frontend/step_zero/prune/needs.h"

namespace cureduce::frontend {

/// Respells the standard names in `program`, and returns the declarations to put before it. Adds to
/// `headers` those under <cuda/std/> that it needs.
std::vector<Word> replaceStandardNames(Program& program, const Survey& survey, const Needs& needs,
                                       const Toolkit& toolkit, std::set<std::string>& headers);

} // namespace cureduce::frontend
