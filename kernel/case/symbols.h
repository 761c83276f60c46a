// Tells the same variable under the symbols that different compilers give it.
#pragma once

#include <string>

namespace cureduce {

/// `ns::table` or `f(int)::calls` for any of the symbols that nvcc, NVRTC and Clang give it.
std::string variableNameOf(const std::string& symbol);

} // namespace cureduce
