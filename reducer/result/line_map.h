// The text of `linemap.json`.
#pragma once

#include "kernel/case/source.h"

namespace cureduce {

/// For each line of the source, the user's file and line.
std::string lineMapOf(const Source& source);

} // namespace cureduce
