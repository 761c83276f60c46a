// The main loop of a worker process.
#pragma once

#include "support/files.h"

namespace cureduce {

/// The first argument with which the coordinator starts its own program as a worker.
inline constexpr const char* workerArgument = "--worker";

/// Answers requests on standard input until the coordinator is gone. All temporary files go into
/// `scratch`. The folder above that is shared by all workers, and is removed then.
[[noreturn]] void serveAsWorker(const fs::path& scratch);

} // namespace cureduce
