// The flags that nvcc takes from the environment. They become part of a case when that is read, so
// that all compilers get them, and all that is made of the case stands alone.
#pragma once

#include "toolkit/flags.h"

namespace cureduce {

inline constexpr const char* hostCompilerVariable = "NVCC_CCBIN";
inline constexpr const char* prependVariable = "NVCC_PREPEND_FLAGS";
inline constexpr const char* appendVariable = "NVCC_APPEND_FLAGS";

/// The words in a variable.
std::vector<std::string> wordsInVariable(const char* variable);

/// The settings between the environment's flags. Throws `BadInput`, with the variable's name, for
/// an unknown flag.
Compile withEnvironmentFlags(const Compile& compile);

/// Those that choose the host compiler, from the environment and the settings. A compiler that this
/// machine lacks is left out, as the flags may come from another.
Flags hostCompilerFlagsFor(const Compile& compile);

} // namespace cureduce
