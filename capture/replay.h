// Shows that a captured case stands for the program's launch.
#pragma once

#include "workers/loading.h"

namespace cureduce::capture {

/// Builds the case and runs it on its device. Says how it differs from `result`, the program's own;
/// nothing where the bytes are the same.
std::optional<std::string> differenceOnReplay(const LoadedCase& loaded, const Execution& result);

} // namespace cureduce::capture
