#include "reducer/queue/entry_processor.h"

#include "oracle/explanation.h"
#include "reducer/queue/full_disk.h"
#include "reducer/queue/snapshot.h"
#include "reducer/queue/traits.h"
#include "reducer/result/stored_case.h"
#include "reducer/run/reduction.h"
#include "workers/gpu_trial.h"

namespace cureduce {
namespace {

using enum TaskOutcome::Next;

/// Beyond twice the limit: for measuring the original, confirming the result and its ticket.
constexpr double reductionGraceSeconds = 600;

/// With file names as they are in the case's own folder.
std::string withoutFolder(llvm::StringRef text, const fs::path& folder) {
  return llvm::join(llvm::split(text, (folder / "").native()), "");
}

EntryResult resultOf(const Assessment& assessment, const Case& kernelCase, const LoadedCase& loaded,
                     Lines lines) {
  const fs::path folder = loaded.caseFile.parent_path();
  EntryResult result{.verdict = std::string(nameOf(assessment.verdict)),
                     .message =
                         withoutFolder(headlineOf(assessment, kernelCase.source, lines), folder),
                     .explanation = withoutFolder(explain(assessment, kernelCase, lines), folder)};
  if (result.isBug() && assessment.stage)
    result.stage = nameOf(*assessment.stage);
  if (assessment.verdict == Verdict::Undefined)
    result.message = llvm::StringRef(result.explanation).split('\n').first;
  for (const std::string& note : loaded.notes)
    result.explanation += fmt::format("note: {}\n", note);
  return result;
}

/// A reduced kernel has other threads and addresses than the sender's. So the words about the
/// sender's kernel stay, unless the reduction has changed the verdict.
EntryResult resultAfter(const Reduction& reduction, const LoadedCase& loaded,
                        const EntryResult& before) {
  EntryResult result =
      resultOf(reduction.reproducer.assessment, reduction.result, loaded, Lines::Own);
  if (result.verdict == before.verdict && result.stage == before.stage) {
    result.message = before.message;
    result.explanation = before.explanation;
  } else {
    result.message.insert(0, "once reduced: ");
    result.explanation.insert(0, "once reduced:\n");
  }
  return result;
}

/// A kernel with faults of its own is reduced too where the device fails: a bug may hide behind
/// them.
bool isWorthReducing(const Assessment& assessment, const Oracle& oracle) {
  return assessment.verdict == Verdict::CompilerCrash || oracle.kind == Oracle::Kind::Script ||
         (assessment.failure && assessment.verdict != Verdict::Unsupported) ||
         (assessment.verdict == Verdict::Undefined && oracle.kind == Oracle::Kind::Undefined);
}

/// A run can go on only with the case, the compiler and the device that it began with. The history
/// knows the compiler's path, and the folder its version.
bool prepareToResume(Workers& workers, History& history, const LoadedCase& loaded,
                     const EntryFolder& folder, const std::string& setup) {
  const std::optional<RunRecord> earlier = history.lastRunInto(folder.result());
  const bool resume =
      earlier && earlier->toolkit == loaded.context.toolkit.nvrtcLibrary &&
      folder.setup() == setup &&
      earlier->original ==
          digestOf(filesOf(loaded.kernelCase, workers.signatureOf(loaded.kernelCase)));
  folder.prepare(setup, resume);
  return resume;
}

/// Nothing where this device could not show the bug anyway, or the verdict says neither.
std::optional<bool> stillFails(const Assessment& assessment, const EntryResult& before,
                               const Oracle& oracle) {
  if (assessment.verdict == Verdict::Miscompile || assessment.verdict == Verdict::CompilerCrash)
    return true;
  const bool couldShow = assessment.device == Device::Gpu || before.stage == nameOf(Stage::Nvvm) ||
                         oracle.kind == Oracle::Kind::CompilerCrash;
  return couldShow && assessment.verdict == Verdict::Agrees ? std::optional(false) : std::nullopt;
}

} // namespace

EntryProcessor::EntryProcessor(std::unique_ptr<Workers> workers, ProcessorOptions options)
    : workers_(std::move(workers)), options_(std::move(options)),
      compiler_("NVRTC " + workers_->nvrtcVersion(workers_->toolkit())) {}

TaskOutcome EntryProcessor::process(const Assignment& assignment, const ReductionContext& context,
                                    const std::stop_token& stop) {
  // A GPU that has gone must not leave the remaining entries to the emulator.
  if (options_.gpu)
    workers_->gpu();
  Limits limits = options_.limits;
  if (assignment.entry.task == Task::Reduce)
    limits.seconds = 2 * limits.seconds + reductionGraceSeconds;
  try {
    return LimitWatch(*workers_, limits, stop).supervise([&] {
      return perform(assignment, context);
    });
  } catch (const Error& error) {
    if (error.status() == ExitStatus::Interrupted || blamesStorage(error))
      throw;
    if (error.status() == ExitStatus::Negative && !assignment.entry.result.isBug())
      return {Done, assignment.entry.result};
    return failureOf(assignment.entry, error.what());
  } catch (const std::exception& error) {
    return failureOf(assignment.entry, error.what());
  }
}

TaskOutcome EntryProcessor::perform(const Assignment& assignment, const ReductionContext& context) {
  const Task task = assignment.entry.task;
  TaskOutcome outcome = task == Task::Triage   ? triage(assignment)
                        : task == Task::Reduce ? reduce(assignment, context)
                                               : recheck(assignment);
  if (outcome.result.verdict == nameOf(Verdict::CompilerCrash) ||
      outcome.result.verdict == nameOf(Verdict::Unsupported))
    requireRoom(options_.folder);
  return outcome;
}

TaskOutcome EntryProcessor::failureOf(const QueueEntry& entry, const std::string& reason) const {
  // The case takes the blame only on a machine that works.
  requireRoom(options_.folder);
  if (options_.gpu)
    tryGpu(*workers_);
  TaskOutcome outcome{Failed, entry.result};
  if (entry.task == Task::Recheck)
    outcome.result.recheck = fmt::format("{} cannot tell: {}", compiler_, reason);
  else
    outcome.result.message = reason;
  return outcome;
}

LoadedCase EntryProcessor::load(const Assignment& assignment, const fs::path& folder) {
  Choices choices = options_.choices;
  choices.trusted = assignment.entry.trusted;
  LoadedCase loaded = loadSnapshot(*workers_, assignment.files, folder, choices);
  // Each set of flags has compilers of its own, which would pile up in a long run.
  if (const auto& flags = loaded.kernelCase.compile.flags; std::exchange(flags_, flags) != flags)
    workers_->startAfresh();
  return loaded;
}

std::string EntryProcessor::setupOf(const LoadedCase& loaded) const {
  return loaded.gpu ? fmt::format("{} on {} (driver {})", compiler_, loaded.gpu->name,
                                  loaded.gpu->driverVersion)
                    : compiler_ + " on the emulator";
}

TaskOutcome EntryProcessor::triage(const Assignment& assignment) {
  const TemporaryFolder originals;
  const LoadedCase loaded = load(assignment, originals.path());
  const Case& kernelCase = loaded.kernelCase;
  const Assessment assessment = assess(loaded.context, kernelCase);
  TaskOutcome outcome{Done, resultOf(assessment, kernelCase, loaded, Lines::Users)};
  outcome.result.setup = setupOf(loaded);
  if (!isWorthReducing(assessment, kernelCase.oracle))
    return outcome;

  outcome.next = Reduce;
  outcome.output = EntryFolder::plannedResult(assignment, options_.folder);
  outcome.result.program = digestOf(
      programOf(kernelCase, workers_->signatureOf(kernelCase), workers_->normalFormOf(kernelCase)) +
      outcome.result.setup + outcome.result.verdict + outcome.result.stage);
  return outcome;
}

TaskOutcome EntryProcessor::reduce(const Assignment& assignment, const ReductionContext& context) {
  const Stopwatch clock;
  const EntryFolder folder(assignment, options_.folder);
  const LoadedCase loaded = load(assignment, folder.original());
  History& history = context.history(folder);
  const ReductionOptions options{
      .output = folder.result(),
      .jobs = context.jobs,
      .timeLimit = options_.limits.seconds,
      .resume = prepareToResume(*workers_, history, loaded, folder, setupOf(loaded)),
      .otherToolkits = options_.otherToolkits,
      .strict = options_.strict};
  std::once_flag once;
  const auto onProgress = [&](const Progress& progress) {
    if (progress.workload.candidates > 0)
      std::call_once(once, context.progressed);
  };
  std::string lastNote;
  const Reduction reduction =
      cureduce::reduce(*workers_, history, loaded, options, clock,
                       {[&](const std::string& note) { lastNote = note; }, onProgress});

  const Assessment& assessment = reduction.reproducer.assessment;
  TaskOutcome outcome{reduction.complete ? Done : Resume,
                      resultAfter(reduction, loaded, assignment.entry.result), reduction.output,
                      storedFilesOf(reduction.result, workers_->signatureOf(reduction.result))};
  EntryResult& result = outcome.result;
  if (assignment.entry.result.isBug() && !result.isBug())
    fail(ExitStatus::Negative, "the case showed a bug, but the verdict of its result in {} is {}",
         reduction.output.string(), result.verdict);
  // Without the ticket's measurements, unlike bugs could share a group.
  if (result.isBug() && !fs::exists(reduction.output / "ticket.md"))
    fail(ExitStatus::Internal, "{}: {}", reduction.output.string(), lastNote);
  result.setup = setupOf(loaded);
  result.program = assignment.entry.result.program;
  result.reproducer = llvm::StringRef(reduction.result.source.text).trim();
  result.tokensBefore = reduction.before.tokens;
  result.tokensAfter = reduction.after.tokens;
  if (reduction.complete && result.isBug())
    result.traits =
        traitsOf(assessment, reduction.measurements, workers_->normalFormOf(reduction.result));
  return outcome;
}

TaskOutcome EntryProcessor::recheck(const Assignment& assignment) {
  const TemporaryFolder unused;
  const LoadedCase loaded = load(assignment, unused.path());
  const Assessment assessment = assess(loaded.context, loaded.kernelCase);
  TaskOutcome outcome{Done, assignment.entry.result};
  EntryResult& result = outcome.result;
  const std::optional<bool> fails = stillFails(assessment, result, loaded.kernelCase.oracle);
  if (!fails) {
    result.recheck =
        fmt::format("{} cannot tell: {}", setupOf(loaded),
                    assessment.verdict == Verdict::Agrees
                        ? "this bug shows only on a GPU"
                        : headlineOf(assessment, loaded.kernelCase.source, Lines::Own));
    return outcome;
  }
  result.standing = !*fails                              ? Standing::Fixed
                    : result.standing == Standing::Fixed ? Standing::BackAgain
                                                         : Standing::StillFailing;
  result.standingSetup = setupOf(loaded);
  result.recheck = fmt::format("{} with {}", *fails ? "fails" : "passes", setupOf(loaded));
  return outcome;
}

} // namespace cureduce
