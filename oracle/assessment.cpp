#include "oracle/assessment.h"

#include "oracle/nvidia/nvcc.h"
#include "support/error.h"
#include "toolkit/flags.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce {
namespace {

/// Enough to catch a failure that shows once in twenty, where the buffers are small.
std::uint32_t launchesFor(const Trial& trial) {
  std::uint64_t bytes = 1;
  for (const Region& buffer : trial.analysis().inputs.buffers)
    bytes += buffer.size;
  const std::uint64_t affordable =
      std::min((std::uint64_t{128} << 20) / bytes, 20'000'000'000 / (trial.reference().steps + 1));
  return trial.kernelCase().oracle.runs.value_or(std::clamp<std::uint64_t>(affordable, 1, 200));
}

bool hasFaults(const Trial& trial) {
  return std::ranges::any_of(trial.reference().findings, [&](const Finding& finding) {
    return !isAllowed(finding, trial.kernelCase().oracle);
  });
}

void requireExpected(const Trial& trial) {
  const Inputs& inputs = trial.analysis().inputs;
  const emulator::Outcome& reference = trial.reference();
  Oracle oracle = trial.kernelCase().oracle;
  oracle.outputs.clear();
  std::vector<Blob> answers = reference.execution.buffers;
  for (std::size_t index = 0; index < answers.size(); ++index)
    if (const auto given = oracle.expected.find(inputs.buffers[index].name);
        given != oracle.expected.end() && given->second.size() == answers[index].size())
      answers[index] = given->second;
  const BufferComparison comparison =
      compare(inputs, oracle, answers, reference.marks, reference.execution.buffers);
  if (comparison.evidence)
    fail(ExitStatus::BadInput,
         "the source does not compute the answer in `expected`: on the reference, {}",
         describe(*comparison.evidence));
}

/// The lines of PTX that say what the kernel does.
llvm::SmallVector<llvm::StringRef> codeOf(llvm::StringRef ptx) {
  llvm::SmallVector<llvm::StringRef> lines;
  bool inEntryHead = false;
  for (llvm::StringRef line : llvm::split(ptx, '\n')) {
    line = line.split("//").first.trim();
    if (line == ";" && inEntryHead) {
      // The end of a prototype, which nvcc adds for its symbol table.
      while (!lines.empty() && !lines.pop_back_val().contains(".entry"))
        ;
    } else if (!line.empty() && !line.contains(symbolTableName)) {
      lines.push_back(line);
    }
    inEntryHead = line.contains(".entry") || (inEntryHead && line != "{" && line != ";");
  }
  return lines;
}

/// The freedoms that may explain a failure. A fault or a hang may lie behind a branch or an address
/// that another legal execution chooses.
std::uint8_t marksAgainst(const Failure& failure, const Trial& trial) {
  return failure.mismatch ? failure.mismatch->marks : trial.reference().decisionMarks;
}

/// The assessment of one build, as it takes shape.
class Examination {
public:
  Examination(const OracleContext& context, Trial& trial, Build build)
      : context_(context), trial_(trial),
        result_{.device = context.device, .build = std::move(build)} {}

  /// `cleared` is a module that showed no failure; the same code is not run again.
  Assessment run(const Module& cleared = {}) && {
    result_.verdict = verdict(cleared);
    result_.analysis = trial_.analysis();
    return std::move(result_);
  }

private:
  Verdict verdict(const Module& cleared) {
    // ptxas needs no GPU to crash.
    const bool aboutCrash = trial_.kernelCase().oracle.kind == Oracle::Kind::CompilerCrash;
    result_.compilation = trial_.compile(result_.build, aboutCrash ? Device::Gpu : context_.device);
    if (result_.compilation.status == Compilation::Status::Crashed) {
      result_.stage = stageOfCrash(trial_, result_.build);
      return Verdict::CompilerCrash;
    }
    const Execution& reference = trial_.reference().execution;
    if (reference.end != End::Finished)
      return hasFaults(trial_) ? Verdict::Undefined : referenceGaveUp();
    if (result_.compilation.status == Compilation::Status::Rejected)
      return hasFaults(trial_) ? Verdict::Undefined : Verdict::Unsupported;

    if (context_.device == Device::Emulator && codeOf(module().ptx) == codeOf(cleared.ptx))
      return Verdict::Agrees;

    const std::vector<Tally> runs = trial_.run(module(), context_.device, launchesFor(trial_));
    RunComparison contrast = trial_.contrast(runs);
    if (contrast.failure) {
      if (!trial_.tryAnotherOrder() && !hasFaults(trial_))
        return unsupported("the reference does not finish under another order of threads");
      contrast = trial_.contrast(runs);
    }
    result_.failure = contrast.failure;
    result_.excused = contrast.excused;
    return verdictOn(contrast, runs.front().execution);
  }

  Verdict verdictOn(const RunComparison& contrast, const Execution& firstRun) {
    if (contrast.failure) {
      result_.stage = stage();
      const std::optional<std::string> doubt = findDoubt();
      if (!hasFaults(trial_))
        return doubt ? unsupported(*doubt) : Verdict::Miscompile;
    }
    if (hasFaults(trial_)) {
      if (!contrast.unsupported && !contrast.failure)
        result_.excused = compare(trial_.analysis().inputs, trial_.kernelCase().oracle,
                                  trial_.reference().execution.buffers, {}, firstRun.buffers)
                              .evidence;
      return Verdict::Undefined;
    }
    if (contrast.unsupported)
      return unsupported("the emulator cannot run NVIDIA's PTX: " + *contrast.unsupported);
    if (!contrast.excused)
      return Verdict::Agrees;
    return contrast.excused->marks == emulator::Inexact ? Verdict::Rounding
                                                        : Verdict::OrderDependent;
  }

  const Module& module() const { return result_.compilation.module; }

  Verdict unsupported(std::string reason) {
    result_.reason = std::move(reason);
    return Verdict::Unsupported;
  }

  Verdict referenceGaveUp() {
    const emulator::Outcome& reference = trial_.reference();
    result_.location = reference.location;
    switch (reference.execution.end) {
    case End::StepLimit:
      return unsupported(fmt::format("the reference has not ended after {} steps; raise "
                                     "--max-steps, or launch fewer threads",
                                     context_.maxSteps));
    case End::Unsupported:
      return unsupported("the reference cannot run " + reference.execution.detail);
    default:
      return unsupported("the reference does not finish: " + reference.execution.detail);
    }
  }

  Stage stage() const {
    if (context_.device == Device::Emulator)
      return Stage::Nvvm;
    const RunComparison emulated = trial_.contrast(trial_.run(module(), Device::Emulator));
    return emulated.unsupported ? Stage::Unknown : emulated.failure ? Stage::Nvvm : Stage::Ptxas;
  }

  /// Why the failure may be no bug.
  std::optional<std::string> findDoubt() {
    const Failure& failure = *result_.failure;
    const Warning* underAligned = trial_.analysis().underAligned();
    if (underAligned != nullptr && failure.fault == "CUDA_ERROR_MISALIGNED_ADDRESS") {
      result_.location = underAligned->location;
      return "the device faults on an array that is not declared with the alignment of its widest "
             "access; add alignas";
    }
    for (const Warning& warning : trial_.analysis().warnings)
      if (warning.name == "movable-asm" && !failure.mismatch) {
        result_.location = warning.location;
        return fmt::format("{}, but {}", describe(failure), warning.message);
      }
    std::optional<std::string> doubt = consultDebugBuild();
    for (const Finding& spot : trial_.reference().blindSpots)
      if (!isAllowed(spot, trial_.kernelCase().oracle)) {
        result_.location = spot.location;
        return fmt::format("the `{}` check has a blind spot, so the fault may be the kernel's: {}",
                           nameOf(spot.kind), spot.message);
      }
    if (doubt || marksAgainst(failure, trial_) == 0)
      return doubt;
    if (failure.mismatch)
      return fmt::format("{}, which is beyond the tolerance, but CUDA leaves open how that value "
                         "is rounded",
                         describe(failure));
    return fmt::format("{}, but rounding, addresses or the order of threads decide a branch or "
                       "an address, and may have led it there",
                       describe(failure));
  }

  /// A failure that the debug build shares may be no bug: the two compilers may both be right, the
  /// stack may be too small, or the emulator may be wrong. Returns that doubt.
  std::optional<std::string> consultDebugBuild() {
    Compilation debug = trial_.compile(debugBuild(result_.build), context_.device);
    // Unoptimised code may need more than ptxas allows, and its PTX can still be asked.
    const bool runsOnGpu =
        context_.device == Device::Gpu && debug.status == Compilation::Status::Compiled;
    if (context_.device == Device::Gpu && !runsOnGpu)
      debug = trial_.compile(debugBuild(result_.build), Device::Emulator);
    if (debug.status != Compilation::Status::Compiled)
      return unconfirmed("NVIDIA's compiler fails with -G");
    const RunComparison emulated = trial_.contrast(trial_.run(debug.module, Device::Emulator));
    if (emulated.failure)
      return fmt::format("NVIDIA's debug build differs from the reference too ({}), so the two "
                         "compilers read the source differently, and both may be right",
                         describe(*emulated.failure));
    RunComparison actual = emulated;
    if (runsOnGpu) {
      // Enough to show the failure twenty times, were the debug build to share it.
      const std::uint32_t launches =
          std::min<double>(launchesFor(trial_), 20 / result_.failure->rate());
      actual = trial_.contrast(trial_.run(debug.module, Device::Gpu, launches));
    }
    if (actual.failure && actual.failure->sameClassAs(*result_.failure))
      return fmt::format("on the GPU the debug build fails too ({}), so the cause may lie outside "
                         "the compiler",
                         describe(*actual.failure));
    result_.debugBuildAgrees =
        actual.passed() && (runsOnGpu || context_.device == Device::Emulator);
    if (!actual.passed() && !emulated.passed())
      return unconfirmed("the -G build cannot be run");
    if (!result_.debugBuildAgrees)
      result_.notes.emplace_back("the -G build confirms this only on the emulator");
    return std::nullopt;
  }

  std::string unconfirmed(std::string_view why) const {
    return fmt::format("{}, but {}, so nothing shows that both compilers read the source alike",
                       describe(*result_.failure), why);
  }

  const OracleContext& context_;
  Trial& trial_;
  Assessment result_;
};

bool blamesCompiler(const Assessment& assessment) {
  return assessment.failure || assessment.verdict == Verdict::CompilerCrash;
}

bool isRejected(const Assessment& assessment) {
  return assessment.compilation.status == Compilation::Status::Rejected;
}

Assessment assessEachBuild(const OracleContext& context, Trial& trial) {
  const Case& kernelCase = trial.kernelCase();
  const Build own{context.toolkit, kernelCase.compile};
  Assessment first = Examination(context, trial, own).run();

  std::vector<Build> others;
  if (kernelCase.oracle.kind == Oracle::Kind::Differential)
    others.push_back(otherBuild(own, kernelCase.oracle));
  if (own.compile.compiler == Compiler::Auto && !own.toolkit.nvcc.empty() &&
      (first.verdict != Verdict::Undefined || isRejected(first)))
    others.emplace_back(own).compile.compiler = Compiler::Nvcc;

  for (Build& build : others) {
    if (blamesCompiler(first))
      break;
    Assessment next = Examination(context, trial, std::move(build)).run(first.compilation.module);
    if (blamesCompiler(next) || (isRejected(first) && !isRejected(next)))
      first = std::move(next);
  }
  if (isRejected(first) && first.verdict != Verdict::Undefined)
    fail(ExitStatus::BadInput,
         "NVIDIA's compiler refuses the kernel, in the form that it has "
         "without host code and macros:\n{}",
         first.compilation.log);
  return first;
}

/// A tolerance cannot make a freedom of the compiler into its fault.
void excuseAsRounding(Assessment& assessment) {
  assessment.verdict = Verdict::Rounding;
  assessment.excused = std::exchange(assessment.failure, std::nullopt)->mismatch;
  assessment.stage.reset();
  assessment.notes.emplace_back(
      "the difference is beyond the tolerance, but not with --fmad=false and without fast math");
}

} // namespace

Stage stageOfCrash(const Trial& trial, const Build& build) {
  const bool crashes =
      trial.compile(build, Device::Emulator).status == Compilation::Status::Crashed;
  return crashes ? Stage::Nvvm : Stage::Ptxas;
}

bool isAllowed(const Finding& finding, const Oracle& oracle) {
  return std::ranges::find(oracle.allow, finding.kind) != oracle.allow.end();
}

Assessment assess(const OracleContext& context, const Case& kernelCase) {
  std::optional<Trial> trial;
  try {
    trial.emplace(context.tools, kernelCase, context.maxSteps);
  } catch (const Error& error) {
    if (error.status() != ExitStatus::Internal)
      throw;
    return {.verdict = Verdict::Unsupported,
            .device = context.device,
            .build = {context.toolkit, kernelCase.compile},
            .reason = fmt::format("the reference cannot be built: {}", error.what())};
  }
  if (!kernelCase.oracle.expected.empty() && !hasFaults(*trial) &&
      trial->reference().execution.end == End::Finished)
    requireExpected(*trial);

  Assessment result = assessEachBuild(context, *trial);

  // Rounding can hide a real bug, and a tolerance is weaker evidence than bits. So ask whether the
  // difference stays when the compiler has no freedom.
  const bool inexact = result.failure
                           ? (marksAgainst(*result.failure, *trial) & emulator::Inexact) != 0
                           : result.excused && (result.excused->marks & emulator::Inexact) != 0;
  Case strict = kernelCase;
  strict.compile.flags = withExactMath(kernelCase.compile.flags);
  if (!inexact || kernelCase.oracle.kind == Oracle::Kind::Differential ||
      strict.compile == kernelCase.compile)
    return result;
  Assessment exact = assess(context, strict);
  const bool isCured = exact.verdict == Verdict::Agrees || exact.verdict == Verdict::Rounding;
  if (isCured && result.verdict == Verdict::Unsupported && result.failure &&
      result.failure->mismatch)
    excuseAsRounding(result);
  const bool isOnlyInDoubt = exact.verdict == Verdict::Unsupported && exact.debugBuildAgrees &&
                             exact.failure->mismatch && exact.failure->mismatch->marks == 0;
  if (exact.verdict != Verdict::Miscompile && !isOnlyInDoubt)
    return result;
  exact.notes.emplace_back(
      "judged with --fmad=false and without fast math, where the failure stays");
  return exact;
}

} // namespace cureduce
