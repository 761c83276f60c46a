// NVIDIA's wheels as a toolkit.
#pragma once

#include "support/files.h"

namespace cureduce {

/// The folders of Python packages that have wheels of NVIDIA's: beside this program, and in the
/// active environment.
std::vector<fs::path> foldersWithWheels();

/// A CUDA root with the parts that such a folder has; none where it has no NVRTC. From CUDA 13 on
/// the wheels share one root. Otherwise, and where PyTorch has installed only some of them beside
/// Triton, the parts are gathered once in the user's cache.
std::optional<fs::path> rootOfWheelsIn(const fs::path& folder);

} // namespace cureduce
