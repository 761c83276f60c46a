#include "capture/launch_assessment.h"

#include "oracle/evidence/suspects.h"
#include "oracle/explanation.h"
#include "oracle/other_blocks.h"
#include "support/error.h"
#include "toolkit/flags.h"

namespace cureduce::capture {
namespace {

using enum LaunchAssessment::Level;

LoadedCase loadBesideProgram(Workers& workers, const Choices& choices, Case kernelCase) {
  // The program has shown the difference in one launch.
  kernelCase.oracle.runs = 1;
  LoadedCase loaded = adoptCase(workers, std::move(kernelCase), {},
                                {.device = choices.device,
                                 .maxSteps = choices.maxSteps,
                                 .stepsToSample = choices.stepsToSample});
  if (loaded.gpu && loaded.gpu->exclusive)
    loaded.context.device = Device::Emulator;
  return loaded;
}

Assessment assessBesideProgram(Workers& workers, const Choices& choices, Case kernelCase) {
  const LoadedCase loaded = loadBesideProgram(workers, choices, std::move(kernelCase));
  try {
    return assessAlone(loaded.context, loaded.kernelCase);
  } catch (const Error& error) {
    // The program may hold all of the GPU's memory.
    if (error.status() != ExitStatus::Lacking)
      throw;
    return {.verdict = Verdict::Unsupported, .reason = error.what()};
  }
}

LaunchAssessment ofFindings(const std::vector<Finding>& findings, const Case& kernelCase) {
  return {Findings, explain(findings.front(), kernelCase, Lines::Users)};
}

LaunchAssessment ofExcused(const Mismatch& excused, const Assessment& assessment,
                           const Case& kernelCase) {
  if (assessment.verdict == Verdict::Undefined)
    return ofFindings(assessment.findings(), kernelCase);
  if (assessment.failure)
    return {Wrong, describe(excused)};
  if (isBlameless(assessment.verdict))
    return {Excused, describe(excused)};
  return {NotJudged, headlineOf(assessment, kernelCase.source, Lines::Users)};
}

/// Why the launch may rightly differ from its case in this way, if it may.
std::optional<std::string_view> blindSpotOfCapture(const Trial& trial, const Failure& failure) {
  const Signature& signature = trial.analysis().signature;
  const auto isStatic = [&](const Variable& variable) {
    return std::ranges::count(signature.globals, variable.symbol, &Variable::symbol) == 0;
  };
  if (failure.mismatch && llvm::any_of(signature.outputVariables, isStatic))
    return "a case cannot hold what earlier launches have left in a function's static variable";
  if (failure.mismatch && failure.mismatch->element.buffer == printedName)
    return "the program's text differs from its case's, perhaps as the host printed too";
  return std::nullopt;
}

std::string whyUnfinished(const Execution& reference) {
  return reference.end == End::StepLimit     ? "the reference has not ended within --max-steps"
         : reference.end == End::Unsupported ? "the reference cannot run " + reference.detail
                                             : "the reference does not finish: " + reference.detail;
}

} // namespace

LaunchAssessment assessLaunch(Workers& workers, const Choices& choices, Trial& trial,
                              const Execution& result, bool sharesFaults, bool isStrict) {
  const Case& kernelCase = trial.kernelCase();
  const emulator::Outcome& reference = trial.reference();
  if (result.end == End::Finished && reference.execution.end != End::Finished)
    return reference.findings.empty()
               ? LaunchAssessment{NotJudged, whyUnfinished(reference.execution)}
               : ofFindings(reference.findings, kernelCase);
  if (result.end == End::Fault && sharesFaults && reference.findings.empty() &&
      !assessBesideProgram(workers, choices, kernelCase).failure)
    return {NotJudged, result.detail + " came while it ran, but its case does not fault; under "
                                       "MPS that may be another process's fault"};

  const Runs runs =
      std::vector<Tally>{{trial.isPartial() ? trial.onlyOwnWritesIn(result) : result}};
  RunComparison comparison = failureOf(trial, runs);
  // Before a launch is called right, the other order may still show a finding.
  if (!comparison.failure && !comparison.excused && reference.findings.empty() &&
      !trial.isPartial())
    comparison.finishesInAnotherOrder = tryAnotherOrder(trial);
  if (comparison.failure) {
    const std::optional<std::string_view> spot = blindSpotOfCapture(trial, *comparison.failure);
    if (!spot || assessBesideProgram(workers, choices, kernelCase).failure)
      return {Wrong, describe(*comparison.failure)};
    if (reference.findings.empty())
      return {NotJudged, std::string(*spot)};
  }
  if (!reference.findings.empty())
    return ofFindings(reference.findings, kernelCase);
  if (comparison.finishesInAnotherOrder == false)
    return {NotJudged, "the reference does not finish under another order of threads"};
  if (comparison.skipsPrinted)
    return {NotJudged, std::string(printedTooMuch)};
  if (const auto suspect = comparison.excused ? suspectIn(trial, runs) : std::nullopt)
    return {Wrong, describe(*suspect)};
  if (trial.isPartial())
    return {Sampled, "it is so large that only a sample of its blocks was judged"};
  if (!comparison.excused)
    return {Agrees};
  if (!isStrict)
    return {Excused, describe(*comparison.excused)};
  // The program's own build has shown its rounding, so the assessment may start without that
  // freedom.
  Case strict = kernelCase;
  if ((comparison.excused->marks & emulator::Inexact) != 0)
    strict.compile.flags = withExactMath(kernelCase.compile.flags);
  return ofExcused(*comparison.excused, assessBesideProgram(workers, choices, strict), kernelCase);
}

std::optional<LaunchAssessment> assessOtherBlocks(Workers& workers, const Choices& choices,
                                                  const Trial& trial, const Execution& result) try {
  const LoadedCase loaded = loadBesideProgram(workers, choices, trial.kernelCase());
  if (loaded.context.device != Device::Gpu)
    return std::nullopt;
  const auto [suspect, account, isAlarming] =
      compareOtherBlocks(trial, {loaded.context.toolkit, loaded.kernelCase.compile}, result);
  if (!suspect)
    return isAlarming ? std::optional(LaunchAssessment{Sampled, account}) : std::nullopt;
  Trial narrow(workers, trial.kernelCase(), choices.maxSteps, {1, {*suspect}});
  const LaunchAssessment closer = assessLaunch(workers, choices, narrow, result, false, false);
  return closer.level >= Findings ? std::optional(closer) : std::nullopt;
} catch (const Error& error) {
  // The program may hold all of the GPU's memory.
  if (error.status() != ExitStatus::Lacking)
    throw;
  return std::nullopt;
}

} // namespace cureduce::capture
