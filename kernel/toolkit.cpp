#include "kernel/toolkit.h"

#include "kernel/error.h"
#include "kernel/files.h"

#include <cstdlib>
#include <llvm/Support/Program.h>
#include <vector>

namespace cureduce {
namespace {

std::optional<fs::path> nvrtcUnder(const fs::path& root) {
  for (const char* folder : {"lib64", "lib", "lib/x86_64-linux-gnu"})
    for (const char* name : {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so"})
      if (fs::exists(root / folder / name))
        return root / folder / name;
  return std::nullopt;
}

/// What a root lacks, if anything.
std::optional<std::string> missingFrom(const fs::path& root) {
  if (!nvrtcUnder(root))
    return "libnvrtc.so";
  for (const char* file : {"include/cuda_runtime.h", "nvvm/libdevice/libdevice.10.bc"})
    if (!fs::exists(root / file))
      return file;
  return std::nullopt;
}

Toolkit toolkitAt(const fs::path& root) {
  const fs::path absolute = fs::canonical(root);
  const fs::path nvcc = absolute / "bin/nvcc";
  return {absolute, *nvrtcUnder(absolute), fs::exists(nvcc) ? nvcc : ""};
}

Toolkit defaultToolkit() {
  std::vector<fs::path> roots;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"})
    if (const char* value = std::getenv(variable))
      roots.emplace_back(value);
  if (const auto nvcc = llvm::sys::findProgramByName("nvcc"))
    roots.push_back(fs::canonical(*nvcc).parent_path().parent_path());
  roots.emplace_back("/usr/local/cuda");
  if (const char* home = std::getenv("HOME"))
    roots.push_back(fs::path(home) / ".local/share/cureduce/nvidia/cu13");

  for (const fs::path& root : roots)
    if (!missingFrom(root))
      return toolkitAt(root);
  fail(ExitStatus::Lacking, "no CUDA toolkit was found: set CUDA_HOME, pass --toolkit, or run "
                            "scripts/setup, which installs NVRTC and the headers");
}

} // namespace

Toolkit findToolkit(const std::optional<std::string>& path) {
  if (!path)
    return defaultToolkit();
  if (!fs::exists(*path))
    fail(ExitStatus::BadInput, "the toolkit {} does not exist", *path);
  if (!fs::is_directory(*path))
    return {defaultToolkit().root, fs::absolute(*path), ""};
  if (const auto missing = missingFrom(*path))
    fail(ExitStatus::BadInput, "{} is not a CUDA root: it has no {}", *path, *missing);
  return toolkitAt(*path);
}

} // namespace cureduce
