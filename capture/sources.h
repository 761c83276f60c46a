// Finds the source of a running kernel: among the user's files, or in CuPy's cache.
#pragma once

#include "capture/held_launch.h"
#include "workers/loading.h"

namespace cureduce::capture {

/// How the program was built.
struct Settings {
  /// Without one, the nearest that lists the source is used.
  std::optional<fs::path> compileCommands;
  /// They come after those of the database.
  std::vector<std::string> flags;
  std::optional<std::string> arch;
};

using Note = std::function<void(const std::string&)>;

/// The architecture stays empty where nothing names one.
Compile compileOf(const fs::path& source, const Settings& settings, const Note& note);

struct KernelSource {
  fs::path path;
  /// It goes when the capture ends, so a case needs a copy.
  bool isTemporary = false;
  /// The kernel and the settings, as a case file for `path` gives them.
  Case outline;
  /// After step zero.
  Case kernelCase;
  Signature signature;
};

class Sources {
public:
  /// With no files, the sources are CuPy's.
  Sources(Workers& workers, const std::vector<fs::path>& files, const Settings& settings,
          const Note& note);

  /// What makes CuPy leave its sources here.
  std::map<std::string, std::string> environment() const;

  /// Throws `BadInput` where no source has the kernel.
  const KernelSource& find(const HeldLaunch& launch);

private:
  std::vector<KernelSource> cachedByCupy(const HeldLaunch& launch) const;
  KernelSource prepare(KernelSource source, const std::string& symbol, const std::string& arch);

  Workers& workers_;
  const Settings settings_;
  /// With only their paths and outlines.
  std::vector<KernelSource> files_;
  TemporaryFolder cupyCache_;
  std::map<std::string, KernelSource> found_;
};

/// Whether the user means this kernel: they may leave out namespaces and template arguments.
bool isNamed(const std::string& symbol, const std::string& name);

} // namespace cureduce::capture
