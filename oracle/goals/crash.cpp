// The oracle `compiler-crash`: NVIDIA's compiler fails as it did. ptxas needs no GPU to crash, so
// every build here is one for the GPU.

#include "oracle/evidence/stage.h"
#include "oracle/goals/kinds.h"

#include <llvm/Support/Regex.h>

namespace cureduce {
namespace {

void aimAtCrash(Start& start, const OracleContext& context, const Assessment* assessment) {
  Case& original = start.original;
  const Trial trial(context.tools, original, std::nullopt);
  const Build own{context.toolkit, original.compile};
  Compilation compilation =
      assessment != nullptr ? assessment->compilation : trial.compile(own, Device::Gpu);
  if (const auto nvcc = nvccFallback(own);
      nvcc && compilation.status != Compilation::Status::Crashed) {
    original.compile = nvcc->compile;
    compilation = trial.compile(*nvcc, Device::Gpu);
  }
  requireNotKilled(compilation);
  if (compilation.status != Compilation::Status::Crashed)
    nothingToReduce("NVIDIA's compiler does not crash on this kernel");
  std::string error;
  if (!original.oracle.match.empty() && !llvm::Regex(original.oracle.match).isValid(error))
    fail(ExitStatus::BadInput, "`match` is no regular expression: {}", error);
  start.goal.kind = Oracle::Kind::CompilerCrash;
  start.goal.checked = false;
  start.goal.crash = compilation.crash;
}

CandidateVerdict keepsCrash(CandidateCheck& check) {
  const Compilation compilation = check.compile(Device::Gpu);
  if (compilation.status != Compilation::Status::Crashed)
    return CandidateVerdict::Passes;
  const std::string& pattern = check.trial.kernelCase().oracle.match;
  const bool same = pattern.empty()
                        ? compilation.crash == check.goal.crash
                        : llvm::Regex(pattern).match(compilation.crash + "\n" + compilation.log);
  return same ? CandidateVerdict::Kept
              : check.refuse(CandidateVerdict::Passes, "another crash: " + compilation.crash);
}

void assessCrash(Assessment& result, Trial& trial, const Goal&) {
  result.compilation = trial.compile(result.build, Device::Gpu);
  if (result.compilation.status != Compilation::Status::Crashed)
    return;
  result.verdict = Verdict::CompilerCrash;
  result.stage = stageOfCrash(trial, result.build);
}

} // namespace

const GoalKind crashGoal{aimAtCrash, keepsCrash, assessCrash};

} // namespace cureduce
