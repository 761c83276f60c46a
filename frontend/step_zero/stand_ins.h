// NVRTC has no standard headers. This replaces what the needed words take from them.
#pragma once

#include "frontend/step_zero/needs.h"

namespace cureduce::frontend {

/// The lines that the replacements rely on.
struct StandIns {
  std::vector<Word> includes;
  std::vector<Word> declarations;
};

/// Respells the standard names in `program`. `hasLibraries` says that a header such as CUB's stays,
/// which under NVRTC brings integer types of its own.
StandIns replaceStandardNames(Program& program, const Survey& survey, const Needs& needs,
                              const Toolkit& toolkit, bool hasLibraries);

} // namespace cureduce::frontend
