// Step zero for a source from a stranger, which must not make any compiler read other files.
#pragma once

#include "frontend/frontend.h"
#include "support/files.h"

namespace cureduce {

/// As `stepZero`, but for Clang no file exists outside `ownFolders`, the toolkit's headers and the
/// system's. Throws `BadInput` where the result could lead NVIDIA's compiler to any other file.
Case confinedStepZero(Frontend& frontend, const fs::path& sourcePath, Case outline,
                      const std::vector<std::string>& ownFolders);

} // namespace cureduce
