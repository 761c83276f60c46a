// Tells the headers of an installed library from the user's own, which alone a patch may change.
#pragma once

#include "support/files.h"

#include <vector>

namespace cureduce {

/// `file` and `source`, which includes it, are absolute and without links. `systemFolders` are the
/// toolkit's and those of `-isystem`.
bool isInstalled(const fs::path& file, const fs::path& source,
                 const std::vector<fs::path>& systemFolders);

} // namespace cureduce
