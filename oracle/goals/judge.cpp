#include "oracle/goals/judge.h"

#include "frontend/tokens.h"
#include "support/error.h"

#include <llvm/Support/Regex.h>

namespace cureduce {
namespace {

constexpr std::array<std::string_view, 8> verdictNames{
    "kept", "invalid", "undefined", "unsupported", "passes", "unconfirmed", "broke", "dropped"};

/// A candidate must fail this often, measured against the original and never against the last
/// winner, so that the rate cannot decay step by step.
constexpr double leastShareOfRate = 0.8;
constexpr unsigned defaultScriptSeconds = 300;

class Hearing {
public:
  Hearing(const OracleContext& context, const Goal& goal, const Case& candidate,
          const CandidateLimits& limits, CandidateAssessment& assessment)
      : context_(context), goal_(goal), case_(candidate), limits_(limits), assessment_(assessment),
        trial_(context.tools, candidate,
               goal.checked ? std::optional(limits.maxSteps) : std::nullopt) {}

  CandidateVerdict decide() {
    assessment_.size = sizeOf(case_, trial_.analysis().inputs);
    assessment_.signature = trial_.analysis().signature;
    assessment_.steps = trial_.reference().steps;
    if (goal_.kind == Oracle::Kind::Undefined)
      return keepsFinding();
    assessment_.size.findings = flaws();
    if (goal_.checked) {
      if (!isDefined() || addsWarning(""))
        return CandidateVerdict::Undefined;
      if (trial_.reference().execution.end != End::Finished)
        return refuse(CandidateVerdict::Unsupported, trial_.reference().execution.detail);
    }
    if (!isWanted())
      return CandidateVerdict::Dropped;

    switch (goal_.kind) {
    case Oracle::Kind::CompilerCrash:
      return keepsCrash();
    case Oracle::Kind::Script:
      return satisfiesScript();
    case Oracle::Kind::Differential:
      return keepsDifference();
    default:
      return keepsFailure();
    }
  }

private:
  CandidateVerdict refuse(CandidateVerdict verdict, std::string reason) {
    assessment_.reason = std::move(reason);
    return verdict;
  }

  bool isWanted() const {
    return !limits_.stale.stop_requested() &&
           (!limits_.smallerThan || assessment_.size < *limits_.smallerThan);
  }

  std::size_t flaws() const {
    return trial_.reference().findings.size() + trial_.reference().blindSpots.size();
  }

  bool isDefined() {
    return areKnown(trial_.reference().findings, goal_.findings, "") &&
           areKnown(trial_.reference().blindSpots, goal_.blindSpots, "blind spot of ");
  }

  bool areKnown(const std::vector<Finding>& found, const std::vector<FindingSite>& known,
                std::string_view prefix) {
    for (const Finding& finding : found)
      if (std::ranges::count(known, siteOf(finding, case_.source)) == 0) {
        assessment_.reason = fmt::format("{}{}", prefix, nameOf(finding.kind));
        return false;
      }
    return true;
  }

  bool addsWarning(std::string_view nvidiaLog) {
    for (const std::string& name : suspiciousWarnings(trial_.analysis().warnings, nvidiaLog))
      if (!goal_.warnings.contains(name)) {
        assessment_.reason = "warning " + name;
        return true;
      }
    return false;
  }

  CandidateVerdict keepsFinding() {
    const std::vector<Finding>& findings = trial_.reference().findings;
    if (std::ranges::none_of(findings, [&](const Finding& finding) {
          return siteOf(finding, case_.source) == goal_.findings.front();
        }))
      return CandidateVerdict::Passes;
    assessment_.size.findings = flaws() - 1;
    const End end = trial_.reference().execution.end;
    if (end == End::StepLimit || end == End::Unsupported)
      return CandidateVerdict::Unsupported;
    // Other warnings may be about the fault itself, once that is a constant.
    const bool declaresNothing =
        suspiciousWarnings(trial_.analysis().warnings, "").contains("missing-declarations") &&
        !goal_.warnings.contains("missing-declarations");
    return isDefined() && !declaresNothing ? CandidateVerdict::Kept : CandidateVerdict::Undefined;
  }

  Compilation compile(Device device) {
    assessment_.compiled = true;
    return trial_.compile({context_.toolkit, case_.compile}, device);
  }

  CandidateVerdict keepsCrash() {
    const Compilation compilation = compile(Device::Gpu);
    if (compilation.status != Compilation::Status::Crashed)
      return CandidateVerdict::Passes;
    const std::string& pattern = case_.oracle.match;
    const bool same = pattern.empty()
                          ? compilation.crash == goal_.crash
                          : llvm::Regex(pattern).match(compilation.crash + "\n" + compilation.log);
    return same ? CandidateVerdict::Kept
                : refuse(CandidateVerdict::Passes, "another crash: " + compilation.crash);
  }

  CandidateVerdict satisfiesScript() {
    const CommandResult result = context_.tools.runScript(
        filesOf(case_, trial_.analysis().signature), case_.oracle.command,
        std::ceil(case_.oracle.timeoutSeconds.value_or(defaultScriptSeconds)));
    if (result.status != 0)
      return refuse(CandidateVerdict::Passes,
                    fmt::format("the command exits with {}: {}", result.status,
                                llvm::StringRef(result.output).take_back(300).trim().str()));
    if (goal_.checked && !(trial_.tryAnotherOrder() && isDefined()))
      return CandidateVerdict::Unconfirmed;
    // The command may be comparing outputs, so it must not come to rest on an address or an order.
    return goal_.checked && (marksIn(trial_.reference()) & ~goal_.marks) != 0
               ? refuse(CandidateVerdict::Unconfirmed,
                        "an output now depends on addresses or order")
               : CandidateVerdict::Kept;
  }

  bool showsFailure(const std::vector<Tally>& runs) {
    const std::optional<Failure> failure = trial_.contrast(runs).failure;
    if (!failure || !failure->sameClassAs(goal_.failure) ||
        failure->rate() < leastShareOfRate * goal_.failure.rate())
      return false;
    // A fault or a hang is no evidence once it may lie behind a choice that is free.
    if (!failure->mismatch)
      return (trial_.reference().decisionMarks & ~goal_.decisionMarks) == 0;
    assessment_.wrongElement = failure->mismatch->element;
    // Inexact values count only as the very pair that broke the user's tolerance: any other could
    // be rounding that an edit has amplified.
    const Mismatch& original = *goal_.failure.mismatch;
    return failure->mismatch->marks == 0 || (failure->mismatch->expected == original.expected &&
                                             failure->mismatch->actual == original.actual);
  }

  CandidateVerdict keepsDifference() {
    assessment_.compiled = true;
    const std::optional<Differential> difference = runDifferential(trial_, context_.toolkit, goal_);
    if (!difference || !showsFailure(difference->runs))
      return CandidateVerdict::Passes;
    return isDefined() && !addsWarning(difference->compilation.log) ? CandidateVerdict::Kept
                                                                    : CandidateVerdict::Undefined;
  }

  CandidateVerdict keepsFailure() {
    const Compilation compilation = compile(goal_.device);
    if (compilation.status == Compilation::Status::Crashed)
      return refuse(CandidateVerdict::Broke, "NVIDIA's compiler: " + compilation.crash);
    if (compilation.status == Compilation::Status::Rejected)
      return refuse(CandidateVerdict::Invalid, "NVIDIA's compiler refuses it");
    if (addsWarning(compilation.log))
      return CandidateVerdict::Undefined;
    const std::vector<Tally> runs = trial_.run(compilation.module, goal_.device, goal_.launches);
    if (!showsFailure(runs))
      return CandidateVerdict::Passes;

    if (!trial_.tryAnotherOrder() || !isDefined() || !showsFailure(runs))
      return refuse(CandidateVerdict::Unconfirmed,
                    "it depends on the order of threads, or on addresses");
    // A fault that has only moved to the other order is not repaired.
    assessment_.size.findings = flaws();
    if (!keepsStage(compilation.module))
      return refuse(CandidateVerdict::Passes, "it fails in another stage");
    // The original's own faults may have been what set the debug build against the reference.
    const bool repaired = goal_.hasFlaws() && flaws() == 0;
    if ((goal_.debugRule || repaired) && !debugBuildAgrees())
      return refuse(CandidateVerdict::Unconfirmed,
                    "the debug build differs from the reference too");
    return CandidateVerdict::Kept;
  }

  bool keepsStage(const Module& module) const {
    if (goal_.device == Device::Emulator || goal_.stage == Stage::Unknown)
      return true;
    const RunComparison emulated = trial_.contrast(trial_.run(module, Device::Emulator));
    return goal_.stage == Stage::Nvvm ? emulated.failure.has_value() : emulated.passed();
  }

  bool debugBuildAgrees() const {
    const Compilation debug =
        trial_.compile(debugBuild({context_.toolkit, case_.compile}), goal_.device);
    return debug.status == Compilation::Status::Compiled &&
           trial_.contrast(trial_.run(debug.module, goal_.device, goal_.launches)).passed();
  }

  const OracleContext& context_;
  const Goal& goal_;
  const Case& case_;
  const CandidateLimits& limits_;
  CandidateAssessment& assessment_;
  Trial trial_;
};

} // namespace

std::string_view nameOf(CandidateVerdict verdict) {
  return verdictNames.at(static_cast<std::size_t>(verdict));
}

CandidateVerdict verdictNamed(std::string_view name) {
  const auto* found = std::ranges::find(verdictNames, name);
  return found == verdictNames.end() ? CandidateVerdict::Dropped
                                     : static_cast<CandidateVerdict>(found - verdictNames.begin());
}

CandidateAssessment judge(const OracleContext& context, const Goal& goal, const Case& candidate,
                          const CandidateLimits& limits) {
  CandidateAssessment assessment;
  assessment.size.tokens = tokensOf(candidate.source.text).size();
  try {
    assessment.verdict = Hearing(context, goal, candidate, limits, assessment).decide();
  } catch (const Error& error) {
    if (error.status() != ExitStatus::BadInput && error.status() != ExitStatus::Internal)
      throw;
    assessment.verdict = error.status() == ExitStatus::BadInput ? CandidateVerdict::Invalid
                                                                : CandidateVerdict::Broke;
    assessment.reason = llvm::StringRef(error.what()).split('\n').first.take_front(200);
  }
  return assessment;
}

} // namespace cureduce
