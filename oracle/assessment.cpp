#include "oracle/assessment.h"

#include "oracle/evidence/answer.h"
#include "oracle/evidence/doubts.h"
#include "oracle/evidence/stage.h"
#include "oracle/evidence/suspects.h"
#include "oracle/nvidia/nvcc.h"
#include "oracle/other_blocks.h"
#include "oracle/witness.h"
#include "support/error.h"
#include "toolkit/flags.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce {
namespace {

/// Enough to catch a failure that shows once in twenty, where the buffers are small.
std::uint32_t launchesFor(const Trial& trial) {
  std::uint64_t bytes = 1 + trial.reference().printing.bufferBytes;
  for (const Region& buffer : trial.analysis().inputs.buffers)
    bytes += buffer.size;
  const std::uint64_t affordable =
      std::min((std::uint64_t{128} << 20) / bytes, 20'000'000'000 / (trial.reference().steps + 1));
  return trial.kernelCase().oracle.runs.value_or(
      std::clamp<std::uint64_t>(affordable, 1, trial.isPartial() ? 1 : 200));
}

bool hasFaults(const Trial& trial) {
  return firstNotAllowed(trial.reference().findings, trial.kernelCase().oracle) != nullptr;
}

/// The kernel's own faults, and the compiler's, come first.
void holdAgainstAnswer(const Trial& trial, Assessment& result) {
  using enum Verdict;
  if (!hasAnswer(trial.kernelCase().oracle) ||
      !llvm::is_contained({Agrees, Rounding, OrderDependent, Unverified, AgreesInPart},
                          result.verdict))
    return;
  const AnswerComparison comparison = compareWithAnswer(trial).orFail();
  result.wrongAnswer = comparison.wrong;
  if (comparison.wrong) {
    result.verdict = WrongAnswer;
  } else if (comparison.open != 0) {
    result.verdict = AgreesInPart;
    result.reason = fmt::format("{} elements differ from the expected answer, where rounding or "
                                "the order of threads leaves too much open to call them wrong",
                                comparison.open);
  }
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

/// The assessment of one build, as it takes shape.
class BuildCheck {
public:
  BuildCheck(const OracleContext& context, Trial& trial, Build build)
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
    requireNotKilled(result_.compilation);
    if (result_.compilation.status == Compilation::Status::Crashed) {
      result_.stage = stageOfCrash(trial_, result_.build);
      return Verdict::CompilerCrash;
    }
    const Execution& reference = trial_.reference().execution;
    if (reference.end != End::Finished)
      return hasFaults(trial_) ? Verdict::Undefined : referenceGaveUp();
    if (result_.compilation.status == Compilation::Status::Rejected)
      return hasFaults(trial_) ? Verdict::Undefined : Verdict::Unsupported;

    if (trial_.isPartial() && hasFaults(trial_))
      return Verdict::Undefined;
    if (context_.device == Device::Emulator && result_.build.compile.isPtx())
      return hasFaults(trial_) ? Verdict::Undefined : Verdict::Unverified;
    if (context_.device == Device::Emulator && codeOf(module().ptx) == codeOf(cleared.ptx))
      return Verdict::Agrees;

    const Runs runs = launch();
    if (!runs)
      runs.why().raise();
    const RunComparison comparison = failureOf(trial_, runs);
    if (comparison.finishesInAnotherOrder == false && !hasFaults(trial_))
      return unsupported("the reference does not finish under another order of threads");
    result_.failure = comparison.failure;
    result_.excused = comparison.excused;
    if (comparison.failure)
      return verdictOn(*comparison.failure);
    if (hasFaults(trial_)) {
      if (!comparison.unsupported)
        result_.excused = compare(trial_.analysis().inputs, trial_.kernelCase().oracle,
                                  reference.buffers, {}, (*runs).front().execution.buffers)
                              .evidence;
      return Verdict::Undefined;
    }
    if (comparison.unsupported)
      return unsupported("the emulator cannot run NVIDIA's PTX: " + *comparison.unsupported);
    if (comparison.skipsPrinted) {
      result_.reason = printedTooMuch;
      return Verdict::AgreesInPart;
    }
    if (!comparison.excused)
      return Verdict::Agrees;
    result_.failure = suspectIn(trial_, runs);
    if (result_.failure)
      return Verdict::Unexplained;
    return comparison.excused->marks == emulator::Inexact ? Verdict::Rounding
                                                          : Verdict::OrderDependent;
  }

  /// A failure that shows every time needs few launches.
  Runs launch() const {
    constexpr std::uint32_t few = 20;
    const std::uint32_t launches = launchesFor(trial_);
    if (launches <= 4 * few || context_.device != Device::Gpu || trial_.kernelCase().oracle.runs)
      return trial_.run(module(), context_.device, launches);
    Runs first = trial_.run(module(), context_.device, few);
    const std::optional<Failure> failure = compareRuns(trial_, first).failure;
    if (failure && (failure->rate() == 1 || first->back().execution.end != End::Finished))
      return first;
    Runs more = trial_.run(module(), context_.device, launches);
    // A rare failure may not come again.
    if (failure && more)
      more->insert(more->begin(), first->begin(), first->end());
    return more;
  }

  Verdict verdictOn(const Failure& failure) {
    if (trial_.isPartial())
      return hasFaults(trial_) ? Verdict::Undefined : Verdict::Unexplained;
    result_.stage = stageOf(trial_, module(), context_.device);
    // Enough launches to show the failure twenty times, were the debug build to share it.
    const DebugOutcome debug =
        consultDebugBuild(trial_, result_.build, failure, context_.device,
                          std::min<double>(launchesFor(trial_), 20 / failure.rate()));
    result_.debugBuildAgrees = debug.agrees;
    result_.layoutDifference = debug.layoutDifference;
    if (debug.layoutDifference)
      result_.notes.push_back(*debug.layoutDifference);
    else if (!debug.agrees && !debug.doubt)
      result_.notes.push_back(
          fmt::format("the {} build confirms this only on the emulator",
                      isDebugBuild(result_.build.compile) ? "optimised" : "-G"));
    if (hasFaults(trial_))
      return Verdict::Undefined;
    const std::optional<Doubt> doubt = doubtAbout(failure, trial_, debug);
    if (!doubt)
      return Verdict::Miscompile;
    result_.location = doubt->location;
    return unsupported(doubt->reason);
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
  Assessment first = BuildCheck(context, trial, own).run();

  std::vector<Build> others;
  if (kernelCase.oracle.kind == Oracle::Kind::Differential)
    others.push_back(otherBuild(own, kernelCase.oracle));
  if (const auto nvcc = nvccFallback(own);
      nvcc && (first.verdict != Verdict::Undefined || isRejected(first)))
    others.push_back(*nvcc);

  for (Build& build : others) {
    if (blamesCompiler(first))
      break;
    Assessment next = BuildCheck(context, trial, std::move(build)).run(first.compilation.module);
    if (blamesCompiler(next) || (isRejected(first) && !isRejected(next)))
      first = std::move(next);
    else if (isRejected(first) && next.build.compile.compiler == Compiler::Nvcc)
      first.compilation.log =
          next.compilation.log + "\nNVRTC refuses it too:\n" + first.compilation.log;
  }
  if (isRejected(first) && kernelCase.compile.isPtx())
    fail(ExitStatus::BadInput, "ptxas refuses the source:\n{}",
         withUsersLines(first.compilation.log, kernelCase.source));
  if (isRejected(first) && first.verdict != Verdict::Undefined)
    fail(ExitStatus::BadInput,
         "NVIDIA's compiler refuses the kernel, in the form that it has "
         "without host code and macros:\n{}",
         first.compilation.log);
  return first;
}

/// Ctrl-C still tells what the reference has seen.
Assessment assessBuildsOrTell(const OracleContext& context, Trial& trial) try {
  return assessEachBuild(context, trial);
} catch (const Error& error) {
  if (error.status() != ExitStatus::Interrupted || trial.reference().execution.end != End::Finished)
    throw;
  std::string seen = "no fault";
  if (const std::vector<Finding>& findings = trial.reference().findings; !findings.empty()) {
    const Place place = trial.kernelCase().source.placeOf(findings.front().location);
    seen = fmt::format("at {}:{} that {}", place.file, place.line, findings.front().message);
  }
  fail(ExitStatus::Interrupted,
       "interrupted before the device was judged; the reference found {}{}", seen,
       trial.isPartial() ? ", in a sample of the blocks" : "");
}

/// The assessment of the sample gives way to one with the block that the GPU points at.
void lookBeyondSample(const OracleContext& context, const Trial& trial, Assessment& result) {
  if (context.device != Device::Gpu || !context.sampling.blocks.empty() ||
      (!isBlameless(result.verdict) && result.verdict != Verdict::Unexplained))
    return;
  const auto [suspect, account, isAlarming] = lookAtOtherBlocks(trial, result);
  bool isJudged = false;
  if (suspect) {
    OracleContext narrow = context;
    narrow.sampling = {1, {*suspect}};
    Assessment closer = assessAlone(narrow, trial.kernelCase());
    // Where blocks wait for each other, a sample has only the first ones.
    isJudged = !closer.isPartial() || llvm::is_contained(closer.analysis.outcome.blocks, *suspect);
    if (closer.verdict != Verdict::AgreesInPart)
      result = std::move(closer);
    result.suspectBlock = suspect;
  }
  if (!isBlameless(result.verdict))
    return;
  if (isAlarming && !isJudged)
    std::tie(result.verdict, result.reason) =
        std::pair(Verdict::Unsupported, account + ", and no block shows why");
  else
    result.notes.push_back(account +
                           (isJudged ? "; the reference has run the block that writes it" : ""));
}

void admitGap(Assessment& result, const std::string& gap) {
  if (isBlameless(result.verdict))
    std::tie(result.verdict, result.reason) = std::pair(Verdict::AgreesInPart, gap);
  else if (result.verdict == Verdict::Unverified || result.verdict == Verdict::AgreesInPart ||
           result.verdict == Verdict::WrongAnswer)
    result.notes.push_back(gap);
}

Assessment assessWithOwnFlags(const OracleContext& context, const Case& kernelCase) {
  Answer<Trial> trial = Trial::start(context.tools, kernelCase, context.maxSteps, context.sampling);
  if (!trial && trial.why().isRefusal())
    trial.why().raise();
  if (!trial)
    return {.verdict = Verdict::Unsupported,
            .device = context.device,
            .build = {context.toolkit, kernelCase.compile},
            .reason = "the reference cannot be built: " + trial.why().message};
  Assessment result = assessBuildsOrTell(context, *trial);
  if (trial->isPartial())
    lookBeyondSample(context, *trial, result);
  holdAgainstAnswer(*trial, result);
  if (trial->isPartial())
    admitGap(result, fmt::format("that is only {} of {} blocks; --max-steps raises the budget",
                                 result.blocksJudged(), kernelCase.launch.grid.volume()));
  if (!context.uncheckedStage.empty())
    admitGap(result, context.uncheckedStage);
  if (kernelCase.compile.framework == "nvcc" && result.verdict == Verdict::Undefined)
    result.notes.emplace_back(
        "the finding is in NVVM's PTX, so it may also be a fault of NVVM; the source would tell");
  return result;
}

} // namespace

std::uint64_t Assessment::blocksJudged() const {
  const emulator::Outcome& reference = analysis.outcome;
  if (reference.steps == 0 || reference.execution.end != End::Finished)
    return 0;
  const Launch& launch = analysis.inputs.launch;
  return isPartial() ? reference.blocks.size() * launch.cluster.volume() : launch.grid.volume();
}

Assessment assessAlone(const OracleContext& context, const Case& kernelCase) {
  Assessment result = assessWithOwnFlags(context, kernelCase);
  // A small bug can hide within the bounds. So ask whether the difference stays when the compiler
  // has no freedom.
  const std::optional<Mismatch>& mismatch =
      result.failure ? result.failure->mismatch : result.excused;
  const bool inexact = ((mismatch         ? mismatch->marks
                         : result.failure ? result.analysis.outcome.decisionMarks
                                          : 0) &
                        emulator::Inexact) != 0;
  Case strict = kernelCase;
  strict.compile.flags = withExactMath(kernelCase.compile.flags);
  if (!inexact || kernelCase.oracle.kind == Oracle::Kind::Differential ||
      strict.compile == kernelCase.compile)
    return result;
  dropAnswer(strict.oracle);
  Assessment exact = assessAlone(context, strict);
  const bool isOnlyInDoubt = exact.verdict == Verdict::Unsupported && exact.isConfirmed() &&
                             exact.failure->mismatch && exact.failure->mismatch->marks == 0;
  const bool failsInSample =
      exact.isPartial() && exact.verdict == Verdict::Unexplained && !exact.failure->isSuspect;
  if (exact.verdict != Verdict::Miscompile && !isOnlyInDoubt && !failsInSample)
    return result;
  exact.notes.emplace_back(
      "judged with --fmad=false and without fast math, where the failure stays");
  return exact;
}

bool needsWitness(const Assessment& assessment) {
  const bool mayFailByChoice = assessment.verdict == Verdict::Unsupported && assessment.failure &&
                               !assessment.failure->mismatch &&
                               assessment.analysis.outcome.decisionMarks != 0;
  return assessment.verdict == Verdict::Unexplained || mayFailByChoice;
}

Assessment assess(const OracleContext& context, const Case& kernelCase) {
  Assessment result = assessAlone(context, kernelCase);
  if (!needsWitness(result))
    return result;
  std::optional<Witness> witness =
      result.isPartial() ? witnessInFewBlocks(context, kernelCase, result) : std::nullopt;
  if (!witness)
    witness = findWitness(context, kernelCase, result);
  if (witness) {
    result.verdict = Verdict::Miscompile;
    result.stage = witness->assessment.stage;
    result.reason.clear();
    result.witness = std::make_shared<const Witness>(std::move(*witness));
  }
  return result;
}

} // namespace cureduce
