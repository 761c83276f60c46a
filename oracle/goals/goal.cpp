#include "oracle/goals/goal.h"

#include "support/error.h"

#include <llvm/Support/Regex.h>

namespace cureduce {
namespace {

/// A rate is known well enough once this many failures have been seen.
constexpr double failuresToMeasure = 100;
constexpr double failuresToJudge = 60;
constexpr double mostLaunches = 5000;

[[noreturn]] void nothingToReduce(std::string_view why) {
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
  default:
    return fmt::format("the verdict is {}, which is no fault of the compiler",
                       nameOf(assessment.verdict));
  }
}

/// Finds how many launches a candidate needs, for a failure that comes and goes.
void measureRate(Goal& goal, const OracleContext& context, const Case& kernelCase,
                 const Module& module, const Trial& trial) {
  Failure& failure = goal.failure;
  if (failure.failures != failure.launches) {
    // Each fault costs a process, so far fewer of them are collected.
    const bool cheap = failure.symptom == Symptom::WrongValue;
    const double wanted = cheap ? failuresToMeasure : 5;
    while (failure.failures < wanted && failure.launches < mostLaunches) {
      const std::uint32_t runs = std::min(wanted / failure.rate(), mostLaunches);
      const std::optional<Failure> more =
          trial.contrast(trial.run(module, context.device, runs)).failure;
      failure.failures += more && more->sameClassAs(failure) ? more->failures : 0;
      failure.launches += more ? more->launches : runs;
    }
    goal.launches = std::min((cheap ? failuresToJudge : 2) / failure.rate(), mostLaunches);
  } else if (context.device == Device::Gpu) {
    goal.launches = 4;
  }
  goal.launches = kernelCase.oracle.runs.value_or(goal.launches);
}

void aimAtFinding(Goal& goal, const Assessment& assessment, const Case& kernelCase) {
  if (assessment.findings().empty())
    nothingToReduce(assessment.verdict == Verdict::Unsupported
                        ? whyNoFailure(assessment, kernelCase.source)
                        : "the reference finds no fault in the kernel");
  goal.kind = Oracle::Kind::Undefined;
  const auto fault = std::ranges::find_if_not(assessment.findings(), [&](const Finding& finding) {
    return isAllowed(finding, kernelCase.oracle);
  });
  if (fault != assessment.findings().end())
    std::swap(goal.findings.front(), goal.findings[fault - assessment.findings().begin()]);
}

void aimAtCrash(Goal& goal, const Compilation& compilation, const Oracle& oracle) {
  if (compilation.status != Compilation::Status::Crashed)
    nothingToReduce("NVIDIA's compiler does not crash on this kernel");
  std::string error;
  if (!oracle.match.empty() && !llvm::Regex(oracle.match).isValid(error))
    fail(ExitStatus::BadInput, "`match` is no regular expression: {}", error);
  goal.kind = Oracle::Kind::CompilerCrash;
  goal.checked = false;
  goal.crash = compilation.crash;
}

void aimAtDifference(Start& start, const OracleContext& context) {
  Goal& goal = start.goal;
  for (const bool otherFails : {goal.otherBuildFails, !goal.otherBuildFails}) {
    goal.otherBuildFails = otherFails;
    goal.launches = start.original.oracle.runs.value_or(200);
    Trial trial(context.tools, start.original,
                goal.checked ? std::optional(context.maxSteps) : std::nullopt);
    const std::optional<Differential> difference = runDifferential(trial, context.toolkit, goal);
    if (const auto failure = difference ? trial.contrast(difference->runs).failure : std::nullopt) {
      goal.failure = *failure;
      goal.launches = 1;
      goal.warnings.merge(
          suspiciousWarnings(trial.analysis().warnings, difference->compilation.log));
      measureRate(goal, context, start.original, difference->compilation.module, trial);
      return;
    }
  }
  nothingToReduce(fmt::format("the two builds do not disagree on the {}", nameOf(context.device)));
}

void aimAtFailure(Start& start, const OracleContext& context, const Assessment& assessment) {
  Goal& goal = start.goal;
  start.original.compile = assessment.build.compile;
  if (assessment.verdict == Verdict::CompilerCrash)
    return aimAtCrash(goal, assessment.compilation, start.original.oracle);

  if (!assessment.failure) {
    // The device was not run, or differs only in what the fault itself has spoilt.
    const bool stopped = assessment.analysis.outcome.execution.end != End::Finished;
    if (assessment.verdict != Verdict::Undefined || !(stopped || assessment.excused))
      nothingToReduce(whyNoFailure(assessment, start.original.source));
    start.notes.emplace_back("the failure comes from the kernel's own fault, so that is reduced");
    return aimAtFinding(goal, assessment, start.original);
  }

  goal.failure = *assessment.failure;
  goal.stage = assessment.stage;
  goal.debugRule = assessment.debugBuildAgrees;
  if (assessment.verdict == Verdict::Unsupported)
    start.notes.push_back("this is no miscompile yet, and the verdict will be the result's: " +
                          assessment.reason);
  if (!goal.debugRule)
    start.notes.emplace_back("NVIDIA's debug build does not give the reference's result for the "
                             "original, so it is not asked about candidates either");
  if (goal.failure.failures != goal.failure.launches) {
    Trial trial(context.tools, start.original, context.maxSteps);
    trial.tryAnotherOrder();
    measureRate(goal, context, start.original, assessment.compilation.module, trial);
  } else {
    goal.launches = start.original.oracle.runs.value_or(4);
  }
}

/// ptxas needs no GPU to crash.
void provokeCrash(Start& start, const OracleContext& context) {
  Case& original = start.original;
  const Trial trial(context.tools, original, std::nullopt);
  Compilation compilation = trial.compile({context.toolkit, original.compile}, Device::Gpu);
  if (compilation.status != Compilation::Status::Crashed &&
      original.compile.compiler == Compiler::Auto && !context.toolkit.nvcc.empty()) {
    original.compile.compiler = Compiler::Nvcc;
    compilation = trial.compile({context.toolkit, original.compile}, Device::Gpu);
  }
  aimAtCrash(start.goal, compilation, original.oracle);
}

/// Notes what candidates may keep of the original's flaws, and aims at what the verdict shows.
void consultReference(Start& start, const OracleContext& context, const Case& kernelCase) {
  Goal& goal = start.goal;
  const Assessment assessment = assess(context, kernelCase);
  const emulator::Outcome& reference = assessment.analysis.outcome;
  start.notes = assessment.notes;
  for (const Finding& finding : assessment.findings())
    goal.findings.push_back(siteOf(finding, kernelCase.source));
  for (const Finding& spot : assessment.blindSpots())
    goal.blindSpots.push_back(siteOf(spot, kernelCase.source));
  goal.warnings = suspiciousWarnings(assessment.analysis.warnings, assessment.compilation.log);
  goal.marks = marksIn(reference);
  goal.decisionMarks = reference.decisionMarks;
  goal.otherBuildFails = assessment.build.compile.flags != kernelCase.compile.flags ||
                         assessment.build.toolkit.nvrtcLibrary != context.toolkit.nvrtcLibrary;
  if (goal.kind == Oracle::Kind::Reference)
    aimAtFailure(start, context, assessment);
  else if (goal.kind == Oracle::Kind::Undefined)
    aimAtFinding(goal, assessment, kernelCase);
  else if (reference.execution.end != End::Finished || assessment.analysis.signature.kernel.empty())
    nothingToReduce(whyNoFailure(assessment, kernelCase.source));
}

} // namespace

FindingSite siteOf(const Finding& finding, const Source& source) {
  FindingSite site{finding.kind};
  for (const Location location : placesOf(finding))
    site.places.insert(source.placeOf(location));
  return site;
}

std::set<std::string> suspiciousWarnings(const std::vector<Warning>& clangWarnings,
                                         std::string_view nvidiaLog) {
  static const llvm::Regex suspicious("shift-(count|neg|sign)|overflow|conversion|uninitialized|"
                                      "unset|unsequenced|return-type|zero|bounds|null|"
                                      "aligned|movable-asm|missing-declarations");
  std::set<std::string> names;
  for (const Warning& warning : clangWarnings)
    if (suspicious.match(warning.name))
      names.insert(warning.name);
  // Overflow, negative and excessive shift counts, and a constant out of its type's range.
  for (const char* number : {"#61-D", "#62-D", "#63-D", "#173-D"})
    if (nvidiaLog.find(number) != std::string_view::npos)
      names.insert(number);
  return names;
}

std::uint8_t marksIn(const emulator::Outcome& outcome) {
  std::uint8_t all = 0;
  for (const Bytes& marks : outcome.marks)
    for (const std::uint8_t mark : marks)
      all |= mark;
  return all;
}

std::optional<Differential> runDifferential(Trial& trial, const Toolkit& toolkit,
                                            const Goal& goal) {
  Build failing{toolkit, trial.kernelCase().compile};
  Build right = otherBuild(failing, trial.kernelCase().oracle);
  if (goal.otherBuildFails)
    std::swap(failing, right);

  const Compilation rightOne = trial.compile(right, goal.device);
  Compilation failingOne = trial.compile(failing, goal.device);
  if (rightOne.status != Compilation::Status::Compiled ||
      failingOne.status != Compilation::Status::Compiled)
    return std::nullopt;
  Execution expected = trial.run(rightOne.module, goal.device).front().execution;
  if (expected.end != End::Finished)
    return std::nullopt;
  if (goal.checked && !trial.tryAnotherOrder())
    return std::nullopt;
  trial.expect(std::move(expected.buffers));
  std::vector<Tally> runs = trial.run(failingOne.module, goal.device, goal.launches);
  return Differential{std::move(failingOne), std::move(runs)};
}

std::optional<Goal> shortcutTo(const Goal& goal) {
  // With findings, or a failure that comes and goes, the confirmations often do say no.
  if (goal.kind != Oracle::Kind::Reference || goal.hasFlaws() || goal.failure.rate() < 1)
    return std::nullopt;
  Goal shortcut = goal;
  shortcut.debugRule = false;
  if (goal.stage == Stage::Nvvm && goal.failure.symptom == Symptom::WrongValue)
    shortcut.device = Device::Emulator;
  return shortcut;
}

bool meets(const Assessment& assessment, const Goal& goal) {
  return assessment.failure && assessment.failure->sameClassAs(goal.failure) &&
         (assessment.debugBuildAgrees || !goal.debugRule);
}

Start measureOriginal(const OracleContext& context, const Case& kernelCase, bool checked) {
  using enum Oracle::Kind;
  const Oracle::Kind kind = kernelCase.oracle.kind;
  if (!checked && kind != Differential && kind != Script)
    fail(ExitStatus::BadInput,
         "--unchecked needs an oracle of kind \"differential\" or \"script\"");

  Start start{kernelCase, {.kind = kind, .checked = checked, .device = context.device}};
  // The user's answer is about the original alone.
  start.original.oracle.expected.clear();

  if (kind == CompilerCrash)
    provokeCrash(start, context);
  else if (checked)
    consultReference(start, context, kernelCase);
  if (kind == Differential)
    aimAtDifference(start, context);
  return start;
}

} // namespace cureduce
