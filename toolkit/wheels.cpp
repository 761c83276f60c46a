#include "toolkit/wheels.h"

#include "support/bytes.h"
#include "support/error.h"
#include "toolkit/toolkit_parts.h"

#include <llvm/Support/Path.h>
#include <set>

namespace cureduce {
namespace {

std::set<fs::path> entriesOf(const fs::path& folder) {
  std::error_code absent;
  return {fs::directory_iterator(folder, absent), {}};
}

/// Where two have a file, the first counts.
std::vector<fs::path> partsIn(const fs::path& folder) {
  std::vector<fs::path> parts;
  for (const char* name :
       {"cu13", "cuda_nvrtc", "cuda_runtime", "cuda_nvcc", "cuda_cccl", "cuda_cupti", "curand"})
    parts.push_back(folder / "nvidia" / name);
  // The headers of the runtime and of the compiler must be of one release, and Triton has both.
  const bool hasCompilersHeaders =
      llvm::any_of(parts, [](const fs::path& part) { return fs::exists(part / "include/crt"); });
  parts.insert(hasCompilersHeaders ? parts.end() : parts.begin(),
               folder / "triton/backends/nvidia");
  std::erase_if(parts, [](const fs::path& part) { return !fs::exists(part); });
  return parts;
}

void gather(const std::vector<fs::path>& parts, const fs::path& root) {
  const auto link = [](const fs::path& file, const fs::path& folder) {
    fs::create_directories(folder);
    if (fs::is_regular_file(file) && !fs::exists(folder / file.filename()))
      fs::create_symlink(file, folder / file.filename());
  };
  fs::create_directories(root);
  for (const fs::path& part : parts) {
    // Copies, since a header counts as the toolkit's by its real path.
    if (fs::exists(part / "include"))
      fs::copy(part / "include", root / "include",
               fs::copy_options::recursive | fs::copy_options::skip_existing);
    for (const fs::path& library : entriesOf(part / "lib"))
      link(library, root / (library.extension() == ".bc" ? "nvvm/libdevice" : "lib"));
    for (const char* file : {"nvvm/libdevice/libdevice.10.bc", "bin/ptxas", "bin/nvdisasm"})
      link(part / file, (root / file).parent_path());
  }
}

/// Any change to the wheels gives another name.
fs::path cachedRootFor(const fs::path& folder) {
  llvm::SmallString<128> cache;
  if (!llvm::sys::path::cache_directory(cache))
    fail(ExitStatus::Lacking, "there is no folder in which to gather NVIDIA's wheels; set HOME");
  std::string names;
  for (const fs::path& entry : entriesOf(folder))
    if (const std::string name = entry.filename();
        name.starts_with("nvidia") || name.starts_with("triton"))
      names += entry.string() + '\n';
  return fs::path(cache.str().str()) / "cureduce/wheels" / digestOf(names);
}

} // namespace

std::vector<fs::path> foldersWithWheels() {
  std::vector<fs::path> prefixes{fs::read_symlink("/proc/self/exe").parent_path().parent_path()};
  for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    if (const std::optional<fs::path> prefix = folderNamedBy(variable))
      prefixes.push_back(*prefix);
  std::vector<fs::path> folders;
  for (const fs::path& prefix : prefixes) {
    // `pip install --target` puts packages into the prefix itself.
    folders.push_back(prefix);
    for (const char* libraries : {"lib", "lib64"})
      for (const fs::path& python : entriesOf(prefix / libraries))
        if (python.filename().string().starts_with("python"))
          folders.insert(folders.end(), {python / "site-packages", python / "dist-packages"});
  }
  std::erase_if(folders,
                [](const fs::path& folder) { return entriesOf(folder / "nvidia").empty(); });
  return folders;
}

std::optional<fs::path> rootOfWheelsIn(const fs::path& folder) try {
  if (entriesOf(folder / "nvidia").empty())
    return std::nullopt;
  if (fs::path shared = folder / "nvidia/cu13";
      nvrtcIn(shared) && headersIn(shared) && libdeviceIn(shared))
    return shared;
  const std::vector<fs::path> parts = partsIn(fs::absolute(folder));
  if (llvm::none_of(parts, [](const fs::path& part) { return nvrtcIn(part).has_value(); }))
    return std::nullopt;
  fs::path root = cachedRootFor(fs::absolute(folder));
  if (!fs::exists(root)) {
    // It appears whole, and another process may have been quicker.
    fs::create_directories(root.parent_path());
    const TemporaryFolder partial(root.parent_path() / "partial");
    gather(parts, partial.path() / "root");
    std::error_code isThere;
    fs::rename(partial.path() / "root", root, isThere);
  }
  return root;
} catch (const fs::filesystem_error& error) {
  fail(ExitStatus::Lacking, "the wheels in {} cannot be gathered in the cache: {}", folder.string(),
       error.what());
}

} // namespace cureduce
