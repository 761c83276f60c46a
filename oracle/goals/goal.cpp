#include "oracle/goals/goal.h"

#include "oracle/cut_down.h"
#include "oracle/evidence/answer.h"
#include "oracle/goals/kinds.h"
#include "oracle/witness.h"

namespace cureduce {

const GoalKind& kindOf(const Goal& goal) {
  // In the order of `Oracle::Kind`.
  static constexpr std::array kinds{&miscompileGoal, &differentialGoal, &crashGoal, &scriptGoal,
                                    &findingGoal};
  return goal.wrongAnswer ? answerGoal : *kinds.at(static_cast<std::size_t>(goal.kind));
}

void nothingToReduce(std::string_view why) {
  fail(ExitStatus::Negative, "nothing to reduce: {}", why);
}

std::string whyNoFailure(const Assessment& assessment, const Source& source) {
  switch (assessment.verdict) {
  case Verdict::Undefined: {
    const Finding& finding = assessment.findings().front();
    const Place place = source.placeOf(finding.location);
    return fmt::format(
        "the {} gives the reference's result, though the kernel has a fault of its own ({} at "
        "{}:{}). `check` explains that fault, and `reduce --own-fault` cuts the kernel down to it",
        assessment.device == Device::Gpu ? "GPU" : "emulator", nameOf(finding.kind), place.file,
        place.line);
  }
  case Verdict::Unsupported: {
    const Place place = source.placeOf(assessment.location);
    return fmt::format("{}{}. With --unchecked, a differential or script oracle needs no reference",
                       place.line != 0 ? fmt::format("{}:{}: ", place.file, place.line) : "",
                       assessment.reason);
  }
  case Verdict::Agrees:
    return assessment.device == Device::Gpu
               ? "the GPU gives the reference's result"
               : "NVIDIA's PTX gives the reference's result on the emulator. A bug of ptxas shows "
                 "only on a GPU";
  case Verdict::Unverified:
    return "the reference finds no fault in the PTX, and a bug of ptxas shows only on a GPU";
  default:
    return fmt::format("the verdict is {}, which is no fault of the compiler",
                       nameOf(assessment.verdict));
  }
}

void requireReference(const Assessment* original, const Source& source) {
  if (original != nullptr && (original->analysis.outcome.execution.end != End::Finished ||
                              original->analysis.signature.kernel.empty()))
    nothingToReduce(whyNoFailure(*original, source));
}

void measureRate(Goal& goal, const Trial& trial, const Module& module) {
  // A rate is known well enough once so many failures have been seen. Each fault costs a process,
  // so far fewer of those are collected.
  constexpr double mostLaunches = 5000;
  Failure& failure = goal.failure;
  const auto [toMeasure, toJudge] =
      failure.symptom == Symptom::WrongValue ? std::pair(100.0, 60.0) : std::pair(5.0, 2.0);
  goal.launches = goal.device == Device::Gpu ? 4 : 1;
  if (failure.rate() < 1) {
    while (failure.failures < toMeasure && failure.launches < mostLaunches) {
      const std::uint32_t runs = std::min(toMeasure / failure.rate(), mostLaunches);
      const std::optional<Failure> more =
          compareRuns(trial, trial.run(module, goal.device, runs)).failure;
      failure.failures += more && more->sameClassAs(failure) ? more->failures : 0;
      failure.launches += more ? more->launches : runs;
    }
    goal.launches = std::min(toJudge / failure.rate(), mostLaunches);
  }
  goal.launches = trial.kernelCase().oracle.runs.value_or(goal.launches);
}

std::optional<Goal> shortcutTo(const Goal& goal) {
  // With findings, a suspect, or a failure that comes and goes, the confirmations often do say no.
  if (goal.kind != Oracle::Kind::Reference || goal.wrongAnswer || goal.hasFlaws() ||
      goal.failure.rate() < 1 || goal.failure.isSuspect)
    return std::nullopt;
  Goal shortcut = goal;
  shortcut.debugRule = false;
  if (goal.stage == Stage::Nvvm && goal.failure.symptom == Symptom::WrongValue)
    shortcut.device = Device::Emulator;
  shortcut.timesHangsBriefly = true;
  return shortcut;
}

bool meets(const Assessment& assessment, const Goal& goal) {
  return assessment.failure && !assessment.failure->isSuspect &&
         assessment.failure->sameClassAs(goal.failure) &&
         (assessment.isConfirmed() || !goal.debugRule);
}

namespace {

/// The search will start from a few blocks, so once those show the bug the others need not run.
Assessment assessUntilWitness(const OracleContext& context, const Case& kernelCase) {
  if (context.sampling.steps > stepsOfFirstLook && !hasAnswer(kernelCase.oracle)) {
    OracleContext brief = context;
    brief.sampling.steps = stepsOfFirstLook;
    if (Assessment first = assess(brief, kernelCase); !first.isPartial() || first.witness)
      return first;
  }
  return assess(context, kernelCase);
}

/// None where the blocks that seem guilty do not show the failure by themselves.
std::optional<Start> startInFewBlocks(OracleContext context, const Case& kernelCase,
                                      const Assessment& original) try {
  std::optional<CutDown> cut;
  if (const auto& witness = original.witness; witness && !witness->blocks.empty())
    cut = {witness->kernelCase, witness->blocks,
           fmt::to_string(fmt::join(witness->changes, " and "))};
  else
    cut = cutDown(context, kernelCase, original);
  if (!cut || cut->kernelCase == kernelCase)
    return std::nullopt;
  context.sampling = {};
  Start start = measureOriginal(context, cut->kernelCase, true);
  start.notes.push_back("the search starts with " + cut->change);
  start.blocks = std::move(cut->blocks);
  return start;
} catch (const Error& error) {
  if (error.status() != ExitStatus::Negative)
    throw;
  return std::nullopt;
}

} // namespace

Start measureOriginal(const OracleContext& context, const Case& kernelCase, bool checked) {
  using enum Oracle::Kind;
  const Oracle::Kind kind = kernelCase.oracle.kind;
  if (!checked && kind != Differential && kind != Script)
    fail(ExitStatus::BadInput,
         "--unchecked needs an oracle of kind \"differential\" or \"script\"");

  Start start{kernelCase, {.kind = kind, .checked = checked, .device = context.device}};
  dropAnswer(start.original.oracle);

  Goal& goal = start.goal;
  if (!checked || kind == CompilerCrash) {
    kindOf(goal).measure(start, context, nullptr);
    return start;
  }

  const Assessment original =
      (kind == Reference ? assessUntilWitness : assessAlone)(context, kernelCase);
  if (context.sampling.steps != 0 && isLarge(original) && !original.wrongAnswer && kind != Script)
    if (std::optional<Start> small = startInFewBlocks(context, kernelCase, original))
      return std::move(*small);
  if (original.isPartial() && !original.witness)
    nothingToReduce(original.failure || original.wrongAnswer || !original.findings().empty()
                        ? "the launch is too large to be judged whole, and no block or pair of "
                          "blocks shows the failure; --max-steps raises the budget"
                        : whyNoFailure(original, kernelCase.source));
  if (original.witness) {
    Start cut = measureOriginal(context, original.witness->kernelCase, checked);
    start.original.compile = original.build.compile;
    cut.notes.push_back("the search goes on from a witness: " + describe(*original.witness));
    return {std::move(start.original), std::move(cut.goal), std::move(cut.notes),
            std::move(cut.original)};
  }
  start.notes = original.notes;
  goal.wrongAnswer = original.wrongAnswer;
  if (goal.wrongAnswer)
    start.original.oracle = kernelCase.oracle;
  goal.findings = sitesOf(original.findings(), kernelCase.source);
  if (!goal.findings.empty())
    goal.cause = causeOf(original.findings().front());
  goal.blindSpots = sitesOf(original.blindSpots(), kernelCase.source);
  goal.warnings = suspiciousWarnings(original.analysis.warnings, original.compilation.log);
  goal.marks = marksIn(original.analysis.outcome);
  goal.decisionMarks = original.analysis.outcome.decisionMarks;
  kindOf(goal).measure(start, context, &original);
  return start;
}

Assessment assessResult(const OracleContext& context, const Goal& goal, const Case& result) {
  if (OracleContext whole = context; goal.checked) {
    whole.sampling = {};
    return assessAlone(whole, result);
  }
  Trial trial(context.tools, result, std::nullopt);
  Assessment assessment{.verdict = Verdict::Unverified,
                        .device = context.device,
                        .build = {context.toolkit, result.compile}};
  if (const auto assessUnchecked = kindOf(goal).assessUnchecked)
    assessUnchecked(assessment, trial, goal);
  assessment.analysis = trial.analysis();
  return assessment;
}

} // namespace cureduce
