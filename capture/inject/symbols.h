// The symbols of the variables in the modules that the program has loaded. The driver cannot list
// them, and nvcc puts a hash into those of internal variables.
#pragma once

#include <string>
#include <vector>

namespace cureduce::capture {

void rememberVariablesIn(std::string_view cubin);
std::vector<std::string> rememberedVariables();

} // namespace cureduce::capture
