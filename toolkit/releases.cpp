#include "toolkit/releases.h"

#include "support/command.h"
#include "support/error.h"
#include "toolkit/toolkit_parts.h"

#include <llvm/Support/Regex.h>
#include <set>

namespace cureduce {
namespace {

const llvm::Regex& releaseName() {
  static const llvm::Regex name(R"(^1[2-9]\.[0-9]+(\.[0-9]+)?$)");
  return name;
}

/// The wheels of CUDA 12 have a folder each, and later ones share one.
std::optional<Toolkit> releaseIn(const fs::path& folder) {
  std::optional<fs::path> nvrtc;
  std::optional<fs::path> ptxas;
  std::error_code absent;
  for (const fs::path& part : fs::directory_iterator(folder / "nvidia", absent)) {
    nvrtc = nvrtc ? nvrtc : nvrtcIn(part);
    ptxas = ptxas ? ptxas : ptxasIn(part);
  }
  if (!nvrtc)
    return std::nullopt;
  Toolkit toolkit = findToolkit(*nvrtc);
  toolkit.ptxas = ptxas.value_or("");
  return toolkit;
}

} // namespace

std::vector<Toolkit> addedReleases() {
  std::error_code absent;
  const std::set<fs::path> folders(fs::directory_iterator(releasesFolder().value_or(""), absent),
                                   {});
  std::vector<Toolkit> toolkits;
  for (const fs::path& folder : folders)
    if (releaseName().match(folder.filename().native()))
      if (std::optional<Toolkit> toolkit = releaseIn(folder))
        toolkits.push_back(std::move(*toolkit));
  return toolkits;
}

Toolkit addRelease(const std::string& release) {
  if (!releaseName().match(release))
    fail(ExitStatus::BadInput, "'{}' is no release of CUDA 12 or later, such as 12.9", release);
  if (!releasesFolder())
    fail(ExitStatus::Lacking, "there is no folder for toolkits; set HOME");
  const fs::path folder = *releasesFolder() / release;
  if (const std::optional<Toolkit> present = releaseIn(folder))
    return *present;
  if (runCommand({"python3", "-c", "import pip"}, "/").status != 0)
    fail(ExitStatus::Lacking, "fetching a toolkit needs python3 with pip");

  // A release appears whole or not at all.
  fs::create_directories(*releasesFolder());
  const TemporaryFolder partial(*releasesFolder() / "partial");
  std::vector<std::string> command{"python3",      "-m",
                                   "pip",          "install",
                                   "--quiet",      "--no-deps",
                                   "--no-compile", "--only-binary=:all:",
                                   "--target",     partial.path() / "release"};
  for (const char* part : {"nvrtc", "nvcc"})
    command.push_back(fmt::format("nvidia-cuda-{}{}=={}.*", part,
                                  release.starts_with("12") ? "-cu12" : "", release));
  const CommandResult result = runCommand(command, partial.path());
  if (result.status != 0 || !releaseIn(partial.path() / "release"))
    fail(ExitStatus::BadInput, "pip cannot fetch CUDA {}:\n{}", release,
         llvm::StringRef(result.output).trim().str());
  fs::rename(partial.path() / "release", folder);
  return *releaseIn(folder);
}

} // namespace cureduce
