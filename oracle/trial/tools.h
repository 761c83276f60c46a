// The heavy work that the oracle asks for. Any of it may crash or hang, so the program does it in
// other processes; tests put stand-ins here.
#pragma once

#include "frontend/frontend.h"
#include "kernel/case_file/case_writer.h"
#include "kernel/edit/repair.h"
#include "oracle/emulator/outcome.h"
#include "oracle/nvidia/compilation.h"
#include "oracle/trial/verdict.h"
#include "support/answer.h"
#include "support/command.h"

#include <stop_token>

namespace cureduce {

/// What Clang and the reference say about a case.
struct Analysis {
  Signature signature;
  std::vector<Warning> warnings;
  Inputs inputs;
  /// Empty where the reference was not run.
  emulator::Outcome outcome;
  /// In PTX, the reads that some path reaches with their register unset. No edit may add one.
  std::uint32_t unsetReads = 0;
};

/// Launches that ended alike.
struct Tally {
  Execution execution;
  std::uint32_t count = 1;
};

using Runs = Answer<std::vector<Tally>>;

/// An edit after which a wrong value may show without its mark.
struct Cut {
  Edit edit;
  /// What it does, to follow "with": "the launch cut to one thread".
  std::string change;
};

struct Unwanted : std::exception {};

/// Each call throws `Lacking` where the machine is at fault, and `Interrupted` where the run is
/// being stopped. All may be called from several threads.
class Tools {
public:
  virtual ~Tools() = default;

  /// Without options it only parses and binds. It refuses a case that does not compile.
  virtual Answer<Analysis> analyse(const Case& kernelCase,
                                   const std::optional<emulator::Options>& options) = 0;
  /// Those for the first of the case's `findings`, the likeliest first. None has been tried.
  virtual Answer<std::vector<Repair>> repairsOf(const Case& /*kernelCase*/,
                                                const std::vector<Finding>& /*findings*/) {
    return std::vector<Repair>{};
  }
  /// A refusal, a crash or a hang of NVIDIA's compiler is the status of the compilation. Once
  /// `stale` says stop, it may throw `Unwanted`.
  virtual Compilation compile(const CompileRequest& request, const std::stop_token& stale = {}) = 0;
  virtual Answer<emulator::Outcome> emulate(const Module& module, const Inputs& inputs,
                                            std::uint64_t maxSteps) = 0;
  /// Launches on the GPU `runs` times, or until one faults or takes longer than `seconds`.
  virtual Runs launch(const Module& module, const Inputs& inputs, std::uint32_t runs,
                      double seconds) = 0;
  /// Runs a shell command in a new folder that holds `files`.
  virtual Answer<CommandResult> runScript(const Files& files, const std::string& command,
                                          unsigned seconds) = 0;
  /// The cuts that need to understand the source. The reference may run for `maxSteps` to find
  /// them.
  virtual std::vector<Cut> cutsOfSource(const Case& /*kernelCase*/, std::uint64_t /*maxSteps*/) {
    return {};
  }
};

/// Which blocks of a launch the reference runs. By default, all.
struct Sampling {
  /// See `emulator::Options::stepsToSample`.
  std::uint64_t steps = 0;
  /// With `steps`, those that a sample must have; without, the only ones.
  std::vector<std::uint64_t> blocks;
};

/// Where the user sets no budget.
inline constexpr std::uint64_t usualStepsToSample = 2'000'000'000;

/// Most faults show in any block. So whoever expects one first looks at a sample of this budget.
inline constexpr std::uint64_t stepsOfFirstLook = 100'000'000;

/// The tools, and the user's choices on how to use them.
struct OracleContext {
  Tools& tools;
  Toolkit toolkit;
  Device device = Device::Emulator;
  std::uint64_t maxSteps = emulator::Options{}.maxSteps;
  /// Whether a host program that was built from the case's source may run.
  bool trusted = true;
  /// For the user's case. Candidates and witnesses are judged whole.
  Sampling sampling{usualStepsToSample};
  /// What of the user's build the case leaves out, to follow "but"; empty where it has all.
  std::string uncheckedStage;
};

} // namespace cureduce
