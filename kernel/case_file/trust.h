// What a case from a stranger may ask for in its case file.
#pragma once

#include "kernel/case/case.h"
#include "support/allowed_paths.h"

namespace cureduce {

/// Throws `BadInput` where the oracle or a flag could run a command, load a library, or reach a
/// file outside `folders`.
void requireHarmlessSettings(const Case& outline, const std::vector<fs::path>& folders);

} // namespace cureduce
