// All work that needs Clang, NVIDIA's compiler, the emulator or the GPU, done by worker processes.
#pragma once

#include "support/answer.h"
#include "workers/pool.h"
#include "workers/recent_analyses.h"
#include "workers/recent_modules.h"

namespace cureduce {

/// The link, not its target: workers then start even after the program's file was replaced.
inline constexpr const char* ownProgram = "/proc/self/exe";

/// Seconds that workers spent, summed over all of them.
struct Effort {
  double reference = 0;
  double transforms = 0;
  double nvidia = 0;
  double device = 0;
};

class Workers : public Tools {
public:
  /// `program` is this program; `patience` as for `WorkerPool`.
  Workers(fs::path program, Toolkit toolkit, std::optional<double> patience = std::nullopt);

  Answer<Analysis> analyse(const Case& kernelCase,
                           const std::optional<emulator::Options>& options) override;
  Answer<std::vector<Repair>> repairsOf(const Case& kernelCase,
                                        const std::vector<Finding>& findings) override;
  Compilation compile(const CompileRequest& request, const std::stop_token& stale = {}) override;
  Answer<emulator::Outcome> emulate(const Module& module, const Inputs& inputs,
                                    std::uint64_t maxSteps) override;
  Runs launch(const Module& module, const Inputs& inputs, std::uint32_t runs,
              double seconds) override;
  Answer<CommandResult> runScript(const Files& files, const std::string& command,
                                  unsigned seconds) override;
  std::vector<Cut> cutsOfSource(const Case& kernelCase, std::uint64_t maxSteps) override;

  Case stepZero(const fs::path& source, const Case& outline,
                const std::vector<std::string>& confinedTo = {}, const std::stop_token& stale = {});
  Answer<Signature> signatureDespiteErrors(const fs::path& source, const Case& outline);
  std::string normalFormOf(const Case& kernelCase);
  Signature signatureOf(const Case& kernelCase);
  virtual Answer<std::vector<Proposal>> propose(const ProposalQuery& query);
  Answer<Derivation> derive(const DeriveRequest& request);
  Answer<Pattern> patternOf(const PatternRequest& request);
  std::string nvrtcVersion(const Toolkit& toolkit);
  /// Throws `Lacking` where there is none.
  virtual GpuDescription gpu();

  /// Start processes ahead of need, without waiting: the runner, and those for `jobs` candidates.
  void warmUpGpu();
  void warmUp(const Compile& compile, unsigned jobs);
  /// Later compiles get new processes, as NVIDIA's compiler may hold something of earlier ones.
  void startAfresh();

  /// See `WorkerPool`.
  void halt() { pool_.halt(); }
  void resume() { pool_.resume(); }
  std::uint64_t mostResidentBytes() { return pool_.mostResidentBytes(); }
  double shareDone() { return pool_.shareDone(); }

  const Toolkit& toolkit() const { return toolkit_; }
  /// Since the last call.
  Effort takeEffort();

private:
  Reply timed(double Effort::* account, const std::string& role, const Request& request,
              std::optional<double> seconds = std::nullopt, const std::stop_token& stale = {});
  Runs launchOnRunner(const LaunchRequest& request);

  const Toolkit toolkit_;
  WorkerPool pool_;
  RecentModules modules_;
  RecentAnalyses analyses_;
  /// One runner holds the GPU.
  std::mutex gpuMutex_;
  /// It grows only step by step, as one slow launch may have waited for a new context.
  double secondsOfLastLaunch_ = 0;
  unsigned faultsSeen_ = 0;
  bool gpuSharesFaults_ = false;
  std::mutex effortMutex_;
  Effort effort_;
};

using WorkersMaker = std::function<std::unique_ptr<Workers>()>;

} // namespace cureduce
