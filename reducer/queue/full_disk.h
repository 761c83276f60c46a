// Tells a full disk, which stops a run, from the faults of one case, which never do.
#pragma once

#include "support/error.h"
#include "support/files.h"

namespace cureduce {

/// Whether the error is about the disk or the database.
bool blamesStorage(const Error& error);

/// Throws `Lacking` where a file cannot be written in the folder, or in the temporary one. Other
/// programs report that in their own words, which could pass for a compiler's crash.
void requireRoom(const fs::path& folder);

} // namespace cureduce
