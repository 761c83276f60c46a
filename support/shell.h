// Words as a shell reads them.
#pragma once

#include <string>
#include <vector>

namespace cureduce {

/// A command line of these words, with quotes only around those that need them.
std::string shellLine(const std::vector<std::string>& words);

/// The words of a command line, without their quotes. Nothing in them is expanded.
std::vector<std::string> shellWords(const std::string& line);

} // namespace cureduce
