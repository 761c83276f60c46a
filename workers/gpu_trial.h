// Finds out whether the toolkit, the driver and the GPU work together.
#pragma once

#include "workers/workers.h"

namespace cureduce {

/// Compiles an empty kernel and launches it. Throws `Lacking`, with the cause, where that fails.
GpuDescription tryGpu(Workers& workers);

} // namespace cureduce
