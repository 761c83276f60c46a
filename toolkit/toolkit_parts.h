// Where toolkits are looked for, and where each part lies within one.
#pragma once

#include "support/files.h"
#include "toolkit/toolkit.h"

#include <vector>

namespace cureduce {

/// None where the variable is not set, or empty.
std::optional<fs::path> folderNamedBy(const char* variable);

/// The folder that cureduce-install-toolkit fills; none without $HOME.
std::optional<fs::path> installedRoot();

/// The folder that `cureduce toolkits add` fills; none without $XDG_DATA_HOME and $HOME.
std::optional<fs::path> releasesFolder();

struct ChosenRoot {
  /// Such as "CUDA_HOME".
  std::string chooser;
  fs::path path;
};

/// Those that the environment names.
std::vector<ChosenRoot> chosenRoots();
/// The first of these that has NVRTC, headers and libdevice is the default.
std::vector<fs::path> defaultRoots();

/// Conda keeps the headers, and links to the other parts, in a folder for the target. A folder
/// of Python packages stands for its wheels.
fs::path partsFolderOf(const fs::path& root);

std::optional<fs::path> nvrtcIn(const fs::path& root);
std::optional<fs::path> headersIn(const fs::path& root);
std::optional<fs::path> libdeviceIn(const fs::path& root);
std::optional<fs::path> nvccIn(const fs::path& root);
std::optional<fs::path> ptxasIn(const fs::path& root);

std::optional<fs::path> cuptiOf(const Toolkit& toolkit);
/// The toolkit's own, or else the one on the PATH.
std::optional<fs::path> nvdisasmOf(const Toolkit& toolkit);

std::optional<fs::path> programOnPath(std::string_view name);

} // namespace cureduce
