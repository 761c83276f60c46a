// Where the parts of a CUDA toolkit are.
#pragma once

#include <optional>
#include <string>

namespace cureduce {

struct Toolkit {
  /// Holds `include/` and `nvvm/libdevice/`.
  std::string root;
  std::string nvrtcLibrary;
  /// Empty where the toolkit has none, as when it is a bare NVRTC library.
  std::string nvcc;

  std::string includeFolder() const { return root + "/include"; }
  std::string libdevice() const { return root + "/nvvm/libdevice/libdevice.10.bc"; }
};

/// `path` is a CUDA root, or a bare NVRTC library, which borrows the rest from the default root.
/// That is the first of $CUDA_HOME, $CUDA_PATH, the root of the nvcc on $PATH, /usr/local/cuda and
/// the folder that scripts/setup fills. Throws `Lacking` where there is none.
Toolkit findToolkit(const std::optional<std::string>& path = std::nullopt);

} // namespace cureduce
