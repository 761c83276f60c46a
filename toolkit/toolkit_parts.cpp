#include "toolkit/toolkit_parts.h"

#include "toolkit/wheels.h"

#include <cstdlib>
#include <llvm/Support/Program.h>

namespace cureduce {
namespace {

/// A folder that the user may not enter holds nothing, and is no error.
std::optional<fs::path> existing(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored) ? std::optional(path) : std::nullopt;
}

} // namespace

std::optional<fs::path> folderNamedBy(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0' ? std::optional<fs::path>(value) : std::nullopt;
}

std::optional<fs::path> installedRoot() {
  const std::optional<fs::path> home = folderNamedBy("HOME");
  return home ? std::optional(*home / ".local/share/cureduce") : std::nullopt;
}

std::optional<fs::path> releasesFolder() {
  if (const std::optional<fs::path> data = folderNamedBy("XDG_DATA_HOME"))
    return fs::absolute(*data) / "cureduce/releases";
  const std::optional<fs::path> home = folderNamedBy("HOME");
  return home ? std::optional(*home / ".local/share/cureduce/releases") : std::nullopt;
}

std::vector<ChosenRoot> chosenRoots() {
  std::vector<ChosenRoot> roots;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"})
    if (const std::optional<fs::path> folder = folderNamedBy(variable))
      roots.push_back({variable, *folder});
  if (const std::optional<fs::path> nvcc = programOnPath("nvcc"))
    roots.push_back({"the nvcc on the PATH", fs::canonical(*nvcc).parent_path().parent_path()});
  return roots;
}

std::vector<fs::path> defaultRoots() {
  std::vector<fs::path> roots;
  const auto add = [&](const std::optional<fs::path>& root) {
    if (root && std::ranges::find(roots, *root) == roots.end())
      roots.push_back(*root);
  };
  for (const ChosenRoot& root : chosenRoots())
    add(root.path);
  add("/usr/local/cuda");
  std::ranges::for_each(foldersWithWheels(), add);
  add(installedRoot());
  return roots;
}

fs::path partsFolderOf(const fs::path& root) {
  const fs::path target = root / "targets/x86_64-linux";
  return headersIn(root) ? root : headersIn(target) ? target : rootOfWheelsIn(root).value_or(root);
}

std::optional<fs::path> nvrtcIn(const fs::path& root) {
  for (const char* folder : {"lib64", "lib", "lib/x86_64-linux-gnu"})
    for (const char* name : {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so"})
      if (auto library = existing(root / folder / name))
        return library;
  return std::nullopt;
}

std::optional<fs::path> headersIn(const fs::path& root) {
  // These two come in different packages, and a machine that only runs CUDA may have the first.
  const fs::path folder = root / "include";
  return existing(folder / "cuda_runtime.h") && existing(folder / "crt/host_defines.h")
             ? std::optional(folder)
             : std::nullopt;
}

std::optional<fs::path> libdeviceIn(const fs::path& root) {
  return existing(Toolkit{.root = root}.libdevice());
}

std::optional<fs::path> nvccIn(const fs::path& root) { return existing(root / "bin/nvcc"); }

std::optional<fs::path> ptxasIn(const fs::path& root) { return existing(root / "bin/ptxas"); }

std::optional<fs::path> cuptiOf(const Toolkit& toolkit) {
  for (const char* name : {"libcupti.so.13", "libcupti.so.12"})
    for (const fs::path& folder : {fs::path(toolkit.nvrtcLibrary).parent_path(),
                                   fs::path(toolkit.root) / "extras/CUPTI/lib64"})
      if (auto library = existing(folder / name))
        return library;
  return std::nullopt;
}

std::optional<fs::path> nvdisasmOf(const Toolkit& toolkit) {
  const std::optional<fs::path> own =
      existing((toolkit.nvcc.empty() ? fs::path(toolkit.root) / "bin"
                                     : fs::path(toolkit.nvcc).parent_path()) /
               "nvdisasm");
  return own ? own : programOnPath("nvdisasm");
}

std::optional<fs::path> programOnPath(std::string_view name) {
  const auto program = llvm::sys::findProgramByName(name);
  return program ? std::optional<fs::path>(*program) : std::nullopt;
}

} // namespace cureduce
