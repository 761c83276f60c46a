// The few of nvcc's flags that decide how a source is read, in the spellings of toolkit/flags.h.
#pragma once

#include "toolkit/flags.h"

namespace cureduce::frontend {

/// Without those that act on the preprocessor, which step zero uses up.
Flags withoutPreprocessorFlags(Flags flags);

/// The settings of step zero's result: for one target, and without those flags.
Compile afterPreprocessing(const Compile& compile);

/// Clang's driver flags for the same reading. Other flags are ignored.
std::vector<std::string> sourceFlags(const Flags& flags);

} // namespace cureduce::frontend
