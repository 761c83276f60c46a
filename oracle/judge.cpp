#include "oracle/judge.h"

#include "frontend/tokens.h"
#include "support/error.h"

#include <llvm/Support/Regex.h>

namespace cureduce {
namespace {

using Outcome = Ruling::Outcome;

constexpr std::array<std::string_view, 8> outcomeNames{
    "kept", "invalid", "undefined", "unsupported", "passes", "unconfirmed", "broke", "dropped"};

/// A candidate must fail this often, measured against the original and never against the last
/// winner, so that the rate cannot decay step by step.
constexpr double leastShareOfRate = 0.8;
constexpr unsigned defaultScriptSeconds = 300;

class Hearing {
public:
  Hearing(const Rig& rig, const Goal& goal, const Case& candidate, const Demands& demands,
          Ruling& ruling)
      : rig_(rig), goal_(goal), case_(candidate), demands_(demands), ruling_(ruling),
        trial_(rig.tools, candidate,
               goal.checked ? std::optional(demands.maxSteps) : std::nullopt) {}

  Outcome decide() {
    ruling_.size = sizeOf(case_, trial_.analysis().inputs);
    ruling_.signature = trial_.analysis().signature;
    ruling_.steps = trial_.reference().steps;
    if (goal_.kind == Oracle::Kind::Undefined)
      return keepsFinding();
    ruling_.size.findings = flaws();
    if (goal_.checked) {
      if (!isDefined() || addsWarning(""))
        return Outcome::Undefined;
      if (trial_.reference().execution.end != End::Finished)
        return refuse(Outcome::Unsupported, trial_.reference().execution.detail);
    }
    if (!isWanted())
      return Outcome::Dropped;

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
  Outcome refuse(Outcome outcome, std::string reason) {
    ruling_.reason = std::move(reason);
    return outcome;
  }

  bool isWanted() const {
    return !demands_.stale.stop_requested() &&
           (!demands_.smallerThan || ruling_.size < *demands_.smallerThan);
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
        ruling_.reason = fmt::format("{}{}", prefix, nameOf(finding.kind));
        return false;
      }
    return true;
  }

  bool addsWarning(std::string_view nvidiaLog) {
    for (const std::string& name : suspiciousWarnings(trial_.analysis().warnings, nvidiaLog))
      if (!goal_.warnings.contains(name)) {
        ruling_.reason = "warning " + name;
        return true;
      }
    return false;
  }

  Outcome keepsFinding() {
    const std::vector<Finding>& findings = trial_.reference().findings;
    if (std::ranges::none_of(findings, [&](const Finding& finding) {
          return siteOf(finding, case_.source) == goal_.findings.front();
        }))
      return Outcome::Passes;
    ruling_.size.findings = flaws() - 1;
    const End end = trial_.reference().execution.end;
    if (end == End::StepLimit || end == End::Unsupported)
      return Outcome::Unsupported;
    // Other warnings may be about the fault itself, once that is a constant.
    const bool declaresNothing =
        suspiciousWarnings(trial_.analysis().warnings, "").contains("missing-declarations") &&
        !goal_.warnings.contains("missing-declarations");
    return isDefined() && !declaresNothing ? Outcome::Kept : Outcome::Undefined;
  }

  Compilation compile(Device device) {
    ruling_.compiled = true;
    return trial_.compile({rig_.toolkit, case_.compile}, device);
  }

  Outcome keepsCrash() {
    const Compilation compilation = compile(Device::Gpu);
    if (compilation.status != Compilation::Status::Crashed)
      return Outcome::Passes;
    const std::string& pattern = case_.oracle.match;
    const bool same = pattern.empty()
                          ? compilation.crash == goal_.crash
                          : llvm::Regex(pattern).match(compilation.crash + "\n" + compilation.log);
    return same ? Outcome::Kept : refuse(Outcome::Passes, "another crash: " + compilation.crash);
  }

  Outcome satisfiesScript() {
    const CommandResult result =
        rig_.tools.runScript(filesOf(case_, trial_.analysis().signature), case_.oracle.command,
                             std::ceil(case_.oracle.timeoutSeconds.value_or(defaultScriptSeconds)));
    if (result.status != 0)
      return refuse(Outcome::Passes,
                    fmt::format("the command exits with {}: {}", result.status,
                                llvm::StringRef(result.output).take_back(300).trim().str()));
    if (goal_.checked && !(trial_.tryAnotherOrder() && isDefined()))
      return Outcome::Unconfirmed;
    // The command may be comparing outputs, so it must not come to rest on an address or an order.
    return goal_.checked && (marksIn(trial_.reference()) & ~goal_.marks) != 0
               ? refuse(Outcome::Unconfirmed, "an output now depends on addresses or order")
               : Outcome::Kept;
  }

  bool showsFailure(const std::vector<Tally>& runs) {
    const std::optional<Failure> failure = trial_.contrast(runs).failure;
    if (!failure || !failure->sameClassAs(goal_.failure) ||
        failure->rate() < leastShareOfRate * goal_.failure.rate())
      return false;
    // A fault or a hang is no evidence once it may lie behind a choice that is free.
    if (!failure->mismatch)
      return (trial_.reference().decisionMarks & ~goal_.decisionMarks) == 0;
    ruling_.wrongElement = failure->mismatch->element;
    // Inexact values count only as the very pair that broke the user's tolerance: any other could
    // be rounding that an edit has amplified.
    const Mismatch& original = *goal_.failure.mismatch;
    return failure->mismatch->marks == 0 || (failure->mismatch->expected == original.expected &&
                                             failure->mismatch->actual == original.actual);
  }

  Outcome keepsDifference() {
    ruling_.compiled = true;
    const std::optional<Differential> difference = runDifferential(trial_, rig_.toolkit, goal_);
    if (!difference || !showsFailure(difference->runs))
      return Outcome::Passes;
    return isDefined() && !addsWarning(difference->compilation.log) ? Outcome::Kept
                                                                    : Outcome::Undefined;
  }

  Outcome keepsFailure() {
    const Compilation compilation = compile(goal_.device);
    if (compilation.status == Compilation::Status::Crashed)
      return refuse(Outcome::Broke, "NVIDIA's compiler: " + compilation.crash);
    if (compilation.status == Compilation::Status::Rejected)
      return refuse(Outcome::Invalid, "NVIDIA's compiler refuses it");
    if (addsWarning(compilation.log))
      return Outcome::Undefined;
    const std::vector<Tally> runs = trial_.run(compilation.module, goal_.device, goal_.launches);
    if (!showsFailure(runs))
      return Outcome::Passes;

    if (!trial_.tryAnotherOrder() || !isDefined() || !showsFailure(runs))
      return refuse(Outcome::Unconfirmed, "it depends on the order of threads, or on addresses");
    // A fault that has only moved to the other order is not repaired.
    ruling_.size.findings = flaws();
    if (!keepsStage(compilation.module))
      return refuse(Outcome::Passes, "it fails in another stage");
    // The original's own faults may have been what set the debug build against the reference.
    const bool repaired = goal_.hasFlaws() && flaws() == 0;
    if ((goal_.debugRule || repaired) && !debugBuildAgrees())
      return refuse(Outcome::Unconfirmed, "the debug build differs from the reference too");
    return Outcome::Kept;
  }

  bool keepsStage(const Module& module) const {
    if (goal_.device == Device::Emulator || goal_.stage == Stage::Unknown)
      return true;
    const Contrast emulated = trial_.contrast(trial_.run(module, Device::Emulator));
    return goal_.stage == Stage::Nvvm ? emulated.failure.has_value() : emulated.passed();
  }

  bool debugBuildAgrees() const {
    const Compilation debug =
        trial_.compile(debugBuild({rig_.toolkit, case_.compile}), goal_.device);
    return debug.status == Compilation::Status::Compiled &&
           trial_.contrast(trial_.run(debug.module, goal_.device, goal_.launches)).passed();
  }

  const Rig& rig_;
  const Goal& goal_;
  const Case& case_;
  const Demands& demands_;
  Ruling& ruling_;
  Trial trial_;
};

} // namespace

std::string_view nameOf(Outcome outcome) {
  return outcomeNames.at(static_cast<std::size_t>(outcome));
}

Outcome outcomeNamed(std::string_view name) {
  const auto* found = std::ranges::find(outcomeNames, name);
  return found == outcomeNames.end() ? Outcome::Dropped
                                     : static_cast<Outcome>(found - outcomeNames.begin());
}

Ruling judge(const Rig& rig, const Goal& goal, const Case& candidate, const Demands& demands) {
  Ruling ruling;
  ruling.size.tokens = tokensOf(candidate.source.text).size();
  try {
    ruling.outcome = Hearing(rig, goal, candidate, demands, ruling).decide();
  } catch (const Error& error) {
    if (error.status() != ExitStatus::BadInput && error.status() != ExitStatus::Internal)
      throw;
    ruling.outcome = error.status() == ExitStatus::BadInput ? Outcome::Invalid : Outcome::Broke;
    ruling.reason = llvm::StringRef(error.what()).split('\n').first.take_front(200);
  }
  return ruling;
}

} // namespace cureduce
