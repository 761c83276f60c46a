// The few of nvcc's flags that decide how a source is read.
#pragma once

#include <string>
#include <vector>

namespace cureduce::frontend {

/// `-I`, `-D`, `-U`, `-isystem`, `-include`, and their long spellings.
bool actsOnPreprocessor(std::string_view flag);

/// Clang's driver flags for the same reading. Other flags are ignored.
std::vector<std::string> sourceFlags(const std::vector<std::string>& nvccFlags);

} // namespace cureduce::frontend
