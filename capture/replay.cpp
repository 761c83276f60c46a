#include "capture/replay.h"

#include "oracle/evidence/failure.h"

namespace cureduce::capture {
namespace {

std::string describe(const Execution& execution) {
  return execution.end == End::Finished ? "finishes"
         : execution.end == End::Fault  ? "faults with " + execution.detail
                                        : "does not finish";
}

std::optional<std::string> differenceWith(const Trial& trial, const OracleContext& context,
                                          Compiler compiler, const Execution& result) {
  Build build{context.toolkit, trial.kernelCase().compile};
  build.compile.compiler = compiler;
  const Compilation compilation = trial.compile(build, context.device);
  if (compilation.status != Compilation::Status::Compiled)
    return "NVIDIA's compiler fails on it";
  const Execution replayed =
      trial.run(compilation.module, context.device).orFail().front().execution;
  if (describe(replayed) != describe(result))
    return fmt::format("it {}, and the program's launch {}", describe(replayed), describe(result));
  if (result.end != End::Finished)
    return std::nullopt;
  const BufferComparison comparison =
      compare(trial.analysis().inputs, {}, result.buffers, {}, replayed.buffers);
  return comparison.evidence ? std::optional(describe(*comparison.evidence)) : std::nullopt;
}

} // namespace

std::optional<std::string> differenceOnReplay(const LoadedCase& loaded, const Execution& result) {
  const Trial trial(loaded.context.tools, loaded.kernelCase, std::nullopt);
  if (loaded.kernelCase.compile.isPtx())
    return differenceWith(trial, loaded.context, Compiler::Ptxas, result);
  std::optional<std::string> difference =
      differenceWith(trial, loaded.context, Compiler::Nvrtc, result);
  // As for `check`, either compiler may be the one that shows it.
  if (difference && !loaded.context.toolkit.nvcc.empty() &&
      !differenceWith(trial, loaded.context, Compiler::Nvcc, result))
    return std::nullopt;
  return difference;
}

} // namespace cureduce::capture
