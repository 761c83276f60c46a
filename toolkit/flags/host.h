// The host compiler's share of the flags. nvcc preprocesses device code with that compiler, so its
// macros and its include path reach the kernel.
#pragma once

#include "toolkit/flags.h"

namespace cureduce {

/// Whether a word that nvcc does not know is meant for the host compiler, and is no slip.
bool looksLikeHostFlag(std::string_view word);

/// The words for the host compiler that device code can notice, as flags for nvcc: its macros and
/// paths, and `-Xcompiler=-fopenmp` for a switch that changes its predefined macros. No other
/// switch is kept, as some load or write files.
Flags visibleToDeviceCode(const std::vector<std::string>& hostWords);

/// Those switches among normalised flags, as the host compiler gets them.
std::vector<std::string> hostSwitchesIn(const Flags& flags);

/// The program that `-ccbin` names, or else nvcc's default. None where the machine lacks it.
std::optional<fs::path> hostCompilerOf(const Flags& flags);

/// Removes the flags that choose the host compiler, and returns them.
Flags takeHostCompilerFlags(Flags& flags);

} // namespace cureduce
