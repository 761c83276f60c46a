// Where the parts of a CUDA toolkit are.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cureduce {

struct Toolkit {
  /// Holds `include/` and `nvvm/libdevice/`.
  std::string root;
  std::string nvrtcLibrary;
  /// Empty where the toolkit has none, as when it is a bare NVRTC library.
  std::string nvcc;
  /// The flags that tell nvcc its host compiler. They belong to the machine, so no result has them.
  std::vector<std::string> hostCompilerFlags;
  /// For sources in PTX. Empty where the toolkit has none.
  std::string ptxas;

  std::string includeFolder() const { return root + "/include"; }
  std::string libdevice() const { return root + "/nvvm/libdevice/libdevice.10.bc"; }
};

/// `path` is a CUDA root, a conda prefix, a folder with NVIDIA's wheels, or a bare NVRTC library or
/// ptxas, which borrows the rest from the default root. That is the first whole one of
/// `defaultRoots`. Throws `Lacking` where there is none.
Toolkit findToolkit(const std::optional<std::string>& path = std::nullopt);

/// A sentence on each toolkit that the environment chooses and that is not the default root.
std::vector<std::string> toolkitsPassedOver();

/// The words that start the toolkit's nvcc. It sees no flags of the environment, as a case holds
/// those already.
std::vector<std::string> nvccCommandOf(const Toolkit& toolkit);

} // namespace cureduce
