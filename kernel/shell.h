// Words as a shell reads them.
#pragma once

#include <string>
#include <vector>

namespace cureduce {

/// A command line of these words, with quotes only around those that need them.
std::string shellLine(const std::vector<std::string>& words);

} // namespace cureduce
