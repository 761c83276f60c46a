#include "cli/machine_parts.h"

#include "db/database.h"
#include "oracle/nvidia/shared_library.h"
#include "support/command.h"
#include "support/shell.h"
#include "toolkit/toolkit_parts.h"
#include "workers/gpu_trial.h"

#include <unistd.h>

namespace cureduce::cli {
namespace {

using Parts = std::vector<MachinePart>;

/// `describe` throws where the part is missing.
MachinePart examined(MachinePart part, const std::function<std::string()>& describe) {
  try {
    part.detail = describe();
    part.found = true;
    part.remedy.clear();
  } catch (const Error& error) {
    part.detail = error.what();
  }
  return part;
}

std::string require(const std::optional<fs::path>& path, std::string_view otherwise) {
  if (!path)
    fail(ExitStatus::Lacking, "{}", otherwise);
  return *path;
}

std::string packageCommand(std::string_view package) {
  if (!programOnPath("apt-get"))
    return fmt::format("echo 'Install what Debian calls {}'", package);
  return fmt::format("{}apt-get install {}", geteuid() == 0 ? "" : "sudo ", package);
}

/// `rival` says that another root would still be taken after it.
std::string toolkitCommand(bool rival) {
  constexpr const char* name = "cureduce-install-toolkit";
  const std::string installer =
      programOnPath(name) ? name : fs::read_symlink(ownProgram).replace_filename(name);
  std::string line = shellLine({installer});
  if (runCommand({"python3", "-c", "import pip"}, "/").status != 0)
    line = packageCommand("python3-pip") + " && " + line;
  if (const std::optional<fs::path> root = installedRoot(); root && rival)
    line += " && export CUDA_HOME=" + shellLine({*root});
  return line;
}

/// What there is of the toolkit that was meant, where it cannot be used.
Toolkit remnantsOf(const Common& common) {
  if (!common.toolkits.empty() && fs::is_directory(common.toolkits.front())) {
    const fs::path root = partsFolderOf(common.toolkits.front());
    return {root, nvrtcIn(root).value_or(""), nvccIn(root).value_or("")};
  }
  for (const fs::path& prefix : defaultRoots())
    if (const fs::path root = partsFolderOf(prefix);
        nvrtcIn(root) || headersIn(root) || nvccIn(root))
      return {root, nvrtcIn(root).value_or(""), nvccIn(root).value_or("")};
  return {};
}

std::optional<fs::path> unlessEmpty(const std::string& path) {
  return path.empty() ? std::nullopt : std::optional<fs::path>(path);
}

Parts toolkitParts(const Common& common, const std::optional<Toolkit>& usable, Workers& workers) {
  const Toolkit toolkit = usable ? *usable : remnantsOf(common);
  const std::string remedy =
      toolkitCommand(!common.toolkits.empty() ||
                     (usable && usable->root != partsFolderOf(installedRoot().value_or(""))));
  const auto inRoot = [&](const std::optional<fs::path>& part) {
    if (toolkit.root.empty())
      fail(ExitStatus::Lacking, "there is no toolkit");
    return require(part, "not in " + toolkit.root);
  };
  const auto nvrtcOf = [&](const Toolkit& each) {
    const std::string library = inRoot(unlessEmpty(each.nvrtcLibrary));
    return fmt::format("{}, {}", workers.nvrtcVersion(each), library);
  };
  Parts parts{
      examined({"toolkit", "all work on cases", remedy, true},
               [&] {
                 if (!usable && common.toolkits.empty()) {
                   const std::vector<fs::path> roots = defaultRoots();
                   fail(ExitStatus::Lacking, "no whole one is in {}",
                        fmt::join(std::vector<std::string>(roots.begin(), roots.end()), " or "));
                 }
                 return common.toolkit().root;
               }),
      examined({"nvrtc", "compiling with NVIDIA's compiler", remedy, true},
               [&] { return nvrtcOf(toolkit); }),
      examined({"headers", "reading CUDA source", remedy, true},
               [&] { return inRoot(headersIn(toolkit.root)); }),
      examined({"libdevice", "the reference's math functions", remedy, true},
               [&] { return inRoot(libdeviceIn(toolkit.root)); }),
      examined({"nvcc", "building a program or repro.cu; bugs that only nvcc has", remedy},
               [&] { return inRoot(unlessEmpty(toolkit.nvcc)); }),
      examined({"nvdisasm", "the SASS in a ticket", remedy},
               [&] { return inRoot(nvdisasmOf(toolkit)); }),
      examined({"cupti", "starting from a program", remedy},
               [&] { return inRoot(cuptiOf(toolkit)); })};
  for (const std::string& path : common.toolkits | std::views::drop(1))
    parts.push_back(examined({"toolkit", "a ticket's table of versions",
                              "# name a CUDA root or an NVRTC library with --toolkit", true},
                             [&] { return "NVRTC " + nvrtcOf(findToolkit(path)); }));
  return parts;
}

MachinePart programPart(const char* name, const char* program, const char* neededFor,
                        const char* package) {
  return examined({name, neededFor, packageCommand(package)}, [&] {
    return require(programOnPath(program), fmt::format("no {} is on the PATH", program));
  });
}

Parts gpuParts(const Common& common, Workers& workers) {
  const bool required = common.device == "gpu";
  const MachinePart driver = examined(
      {"driver", "using a GPU",
       "# on a machine with a GPU, install one from https://www.nvidia.com/drivers", required},
      [] {
        constexpr const char* name = "libcuda.so.1";
        const SharedLibrary loaded(name);
        return name;
      });
  const auto describeGpu = [&] {
    if (!driver.found)
      fail(ExitStatus::Lacking, "there is no driver");
    const GpuDescription gpu = workers.toolkit().root.empty() ? workers.gpu() : tryGpu(workers);
    return fmt::format("{} ({}), with a driver for CUDA {}", gpu.name, gpu.arch, gpu.driverVersion);
  };
  constexpr const char* inspect =
      "nvidia-smi  # shows which GPUs the driver sees, and who uses them";
  return {driver, examined({"gpu", "bugs of ptxas, and starting from a program",
                            driver.found ? inspect : driver.remedy, required},
                           describeGpu)};
}

std::optional<Toolkit> usableToolkit(const Common& common) {
  try {
    return common.toolkit();
  } catch (const Error&) {
    return std::nullopt;
  }
}

} // namespace

std::vector<MachinePart> examineMachine(const Common& common) {
  const std::optional<Toolkit> toolkit = usableToolkit(common);
  Workers workers(ownProgram, toolkit.value_or(Toolkit()));
  Parts parts = toolkitParts(common, toolkit, workers);
  parts.push_back(programPart("host compiler", "g++",
                              "nvcc, and sources that use the C++ library's headers", "g++"));
  llvm::append_range(parts, gpuParts(common, workers));
  parts.push_back(programPart("sbatch", "sbatch", "`queue run --slurm`", "slurm-client"));
  parts.push_back(
      examined({"database", "the history and the queue", "# name another file with --db", true},
               [&] { return Database(common.databasePath()).path().string(); }));
  return parts;
}

} // namespace cureduce::cli
