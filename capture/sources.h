// Finds the source of a running kernel: among the user's files, in CuPy's cache, by the records of
// its build, by its line tables, or else as PTX.
#pragma once

#include "capture/build_records.h"
#include "capture/ptx_finder.h"
#include "capture/step_zeros.h"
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

/// Its first line, and where that only announces a compiler's messages, the first error too.
std::string firstErrorIn(llvm::StringRef message);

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
  /// For PTX it depends on the launch, whose values alone tell the pointers.
  Signature signature;
};

class Sources {
public:
  Sources(Workers& workers, const std::vector<fs::path>& files, const Settings& settings,
          const Note& note);

  /// What makes CuPy leave its sources here.
  std::map<std::string, std::string> environment() const;

  /// Throws `BadInput` where no source has the kernel.
  const KernelSource& find(const HeldLaunch& launch);

private:
  std::vector<KernelSource> cachedByCupy(const HeldLaunch& launch) const;
  std::vector<KernelSource> inBuildRecords(const HeldLaunch& launch);
  std::vector<KernelSource> inLineTables(const HeldLaunch& launch, const KernelSource& ptx);
  KernelSource prepare(KernelSource source, const std::string& symbol, const std::string& arch);
  void expectOthersLike(const HeldLaunch& launch, const KernelSource& source);
  KernelSource amongFiles(const HeldLaunch& launch, std::vector<KernelSource> candidates);
  KernelSource asPtx(const HeldLaunch& launch);
  KernelSource search(const HeldLaunch& launch);

  Workers& workers_;
  const Settings settings_;
  /// With only their paths and outlines.
  std::vector<KernelSource> files_;
  const Note& note_;
  TemporaryFolder cupyCache_;
  TemporaryFolder ptxFolder_;
  PtxFinder ptxFinder_;
  BuildRecords buildRecords_;
  StepZeros stepZeros_;
  /// By the process and the image: those whose kernels are being prepared.
  std::set<std::pair<pid_t, std::uint64_t>> expectedImages_;
  std::set<fs::path> notedSources_;
  /// By the process, the image and the symbol: the source, or why there is none.
  std::map<std::string, std::variant<KernelSource, std::string>> found_;
};

/// Whether the user means this kernel: they may leave out namespaces and template arguments.
bool isNamed(const std::string& symbol, const std::string& name);

} // namespace cureduce::capture
