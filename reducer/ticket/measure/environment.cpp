#include "reducer/ticket/measure/environment.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>
#include <sys/utsname.h>

namespace cureduce {
namespace {

/// The pattern's first group; empty where it does not match.
std::string find(const char* pattern, llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> groups;
  return llvm::Regex(pattern, llvm::Regex::Newline).match(text, &groups) ? groups[1].str() : "";
}

std::string findInFile(const char* pattern, const char* path) {
  const auto file = llvm::MemoryBuffer::getFileAsStream(path);
  return file ? find(pattern, (*file)->getBuffer()) : "";
}

std::string driverOf(const GpuDescription& gpu) {
  const std::string release =
      findInFile("^NVRM.* ([0-9]+\\.[0-9.]+) ", "/proc/driver/nvidia/version");
  return fmt::format("{}for CUDA {}", release.empty() ? "" : release + ", ", gpu.driverVersion);
}

std::string compilersOf(const Toolkit& toolkit, const std::string& nvrtcVersion) {
  const std::string nvcc =
      toolkit.nvcc.empty()
          ? ""
          : find(", V([0-9.]+)", runCommand({toolkit.nvcc, "--version"}, "/").output);
  return fmt::format("NVRTC {}{}", nvrtcVersion, nvcc.empty() ? "" : ", nvcc " + nvcc);
}

std::string operatingSystem() {
  utsname system{};
  uname(&system);
  const std::string name = findInFile("^PRETTY_NAME=\"?([^\"]*)", "/etc/os-release");
  // The rest of a kernel's release may name whoever built it.
  return fmt::format("{}{} {}, {}", name.empty() ? "" : name + ", ", system.sysname,
                     find("^([0-9.]*)", system.release), system.machine);
}

} // namespace

std::vector<Fact> environmentOf(const std::optional<GpuDescription>& gpu, const Build& build,
                                const std::string& release) {
  std::vector<Fact> facts{
      {"GPU", gpu ? fmt::format("{} ({})", gpu->name, gpu->arch) : "none was used"}};
  if (gpu)
    facts.emplace_back("Driver", driverOf(*gpu));
  facts.emplace_back("Toolkit", build.compile.isPtx() ? "ptxas " + release
                                                      : compilersOf(build.toolkit, release));
  facts.emplace_back("OS", operatingSystem());
  return facts;
}

} // namespace cureduce
