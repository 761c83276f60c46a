// How Clang generates the reference's code.
#pragma once

#include <string>
#include <vector>

namespace cureduce::frontend {

/// Driver flags for unoptimised IR with line tables and sanitizer calls. Some of them change the
/// language, so a parse that emits no IR gets them too, and both share one preamble.
std::vector<std::string> codeGenerationFlags();

} // namespace cureduce::frontend
