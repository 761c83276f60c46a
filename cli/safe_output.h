// Keeps the control characters of names, sources and compilers' messages from acting on a terminal.
#pragma once

#include <string_view>

namespace cureduce::cli {

/// From now on, `stdout` and `stderr` write each control character as an escape such as `\u001b`,
/// which means the same in a string of JSON or C++. Tabs and the ends of lines and pages stay.
void escapeControlsInOutput();

/// Writes to standard error as it is, for the program's own control sequences.
void printControls(std::string_view text);

} // namespace cureduce::cli
