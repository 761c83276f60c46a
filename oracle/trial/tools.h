// The heavy work that the oracle asks for. Any of it may crash or hang, so the program does it in
// other processes; tests put stand-ins here.
#pragma once

#include "frontend/frontend.h"
#include "kernel/case_file/case_writer.h"
#include "oracle/emulator/outcome.h"
#include "oracle/nvidia/compilation.h"
#include "oracle/trial/verdict.h"
#include "support/command.h"

namespace cureduce {

/// What Clang and the reference say about a case.
struct Analysis {
  Signature signature;
  std::vector<Warning> warnings;
  Inputs inputs;
  /// Empty where the reference was not run.
  emulator::Outcome outcome;

  /// The warning that an array is accessed more widely than its declaration aligns it; else null.
  const Warning* underAligned() const {
    const auto found = std::ranges::find(warnings, "under-aligned", &Warning::name);
    return found == warnings.end() ? nullptr : &*found;
  }
};

/// Launches that ended alike.
struct Tally {
  Execution execution;
  std::uint32_t count = 1;
};

/// Each call throws `Internal` where its tool crashed or hung, and `Interrupted` where the run is
/// being stopped. All may be called from several threads.
class Tools {
public:
  virtual ~Tools() = default;

  /// Without options it only parses and binds. Throws `BadInput` where the case does not compile.
  virtual Analysis analyse(const Case& kernelCase,
                           const std::optional<emulator::Options>& options) = 0;
  /// A crash or hang of NVIDIA's compiler is an answer, not an error.
  virtual Compilation compile(const CompileRequest& request) = 0;
  virtual emulator::Outcome emulate(const Module& module, const Inputs& inputs,
                                    std::uint64_t maxSteps) = 0;
  /// Launches on the GPU `runs` times, or until one faults or takes longer than `seconds`.
  virtual std::vector<Tally> launch(const Module& module, const Inputs& inputs, std::uint32_t runs,
                                    double seconds) = 0;
  /// Runs a shell command in a new folder that holds `files`.
  virtual CommandResult runScript(const Files& files, const std::string& command,
                                  unsigned seconds) = 0;
};

/// The tools, and the user's choices on how to use them.
struct OracleContext {
  Tools& tools;
  Toolkit toolkit;
  Device device = Device::Emulator;
  std::uint64_t maxSteps = emulator::Options{}.maxSteps;
  /// Whether a host program that was built from the case's source may run.
  bool trusted = true;
};

} // namespace cureduce
