// Frameworks give the driver only machine code, and keep the PTX that it was made from as a string.
#pragma once

#include <string>
#include <vector>

namespace cureduce::capture {

/// Each different text in the private memory of this process that starts as PTX does. Some may be
/// the damaged remains of a freed string.
std::vector<std::string> ptxInMemory();

} // namespace cureduce::capture
