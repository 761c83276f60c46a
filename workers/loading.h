// From the user's files to a case, and the device that it runs on.
#pragma once

#include "toolkit/arch.h"
#include "workers/workers.h"

namespace cureduce {

/// The user's choices beside the case file.
struct Choices {
  /// Without one, the GPU where there is one.
  std::optional<Device> device;
  std::optional<std::string> arch;
  std::vector<std::string> flags;
  std::uint64_t maxSteps = emulator::Options{}.maxSteps;
  /// A case that is not trusted can run no command, and read nothing outside its folder.
  bool trusted = true;
  /// For a case that names none, where no GPU is used.
  std::string fallbackArch = defaultArch;
  /// Whether the user has named the toolkit, whose ptxas then takes the place of the case's.
  bool namesToolkit = false;
  std::uint64_t stepsToSample = usualStepsToSample;
};

/// What step zero was given, so that it can be given a patched source too.
struct UserSource {
  fs::path path;
  Case outline;
  /// Of a case that is not trusted: its folder.
  std::optional<fs::path> confinedTo;
};

struct LoadedCase {
  /// After step zero, with its architecture set.
  Case kernelCase;
  fs::path caseFile;
  OracleContext context;
  /// Where the rig uses one.
  std::optional<GpuDescription> gpu;
  std::vector<std::string> notes;
  std::optional<UserSource> userSource;
};

/// `path` is a case file, or a folder that holds `case.toml`. `jobs` workers are warmed up.
LoadedCase loadCase(Workers& workers, const fs::path& path, const Choices& choices,
                    unsigned jobs = 1);

/// The same for a case that has been through step zero.
LoadedCase adoptCase(Workers& workers, Case kernelCase, const fs::path& caseFile,
                     const Choices& choices);

/// None where the choice is the emulator, or is open and no GPU can be used. `note` hears why not,
/// where the machine does have one.
std::optional<GpuDescription> findGpu(Workers& workers, const Choices& choices,
                                      const std::function<void(const std::string&)>& note = {});

} // namespace cureduce
