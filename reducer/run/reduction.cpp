#include "reducer/run/reduction.h"

#include "oracle/evidence/doubts.h"
#include "ptx/listing.h"
#include "reducer/run/step_log.h"
#include "reducer/search/search.h"
#include "reducer/ticket/anonymize.h"
#include "reducer/ticket/ticket.h"
#include "toolkit/ptxas.h"
#include "workers/case_identity.h"
#include "workers/deadline.h"

namespace cureduce {
namespace {

class Run {
public:
  Run(Workers& workers, History& history, const LoadedCase& loaded, const ReductionOptions& options,
      const Stopwatch& clock, const ReductionListener& listener)
      : workers_(workers), history_(history), loaded_(loaded), options_(options), clock_(clock),
        listener_(listener), context_(loaded.context),
        stepLog_(workers, history, loaded, options.output, options.resume, clock) {}

  Reduction perform() {
    if (options_.resume && !stepLog_.isResumed())
      note(fmt::format("no run into {} is recorded, so a new one starts",
                       stepLog_.folder().string()));
    announce("judging the original");
    auto [original, witness] = measure();
    Reduction reduction{
        .run = stepLog_.begin(), .output = stepLog_.folder(), .before = original.assessment.size};
    VerdictCache cache(history_, reduction.run, releases(original.kernelCase));
    if (!resumeAtLastStep(cache)) {
      takeStep(original, "step-zero");
      if (witness)
        takeStep(*witness, "witness");
    }

    for (;;) {
      announce("looking for the first edits");
      workers_.takeEffort();
      reduction.complete = search(cache);
      stepLog_.flush();
      cache.flush();
      reduction.seconds = clock_.seconds();
      reduction.effort = workers_.takeEffort();
      announce("confirming the result");
      workers_.startAfresh();
      reduction.reproducer = draftReproducer(loaded_.context, goal_, best_.kernelCase);
      if (!witness && needsWitness(reduction.reproducer.assessment))
        if (witness = lateWitness(); witness) {
          cache.invalidate();
          takeStep(*witness, "witness");
          continue;
        }
      if (!shortcut_ || meets(reduction.reproducer.assessment, goal_))
        break;
      note("the result was not confirmed, so the search goes back and now confirms each step");
      shortcut_.reset();
      cache.invalidate();
      takeStep(lastConfirmedStep(witness.value_or(original)), "retreat");
    }

    std::future<Reproducer> confirming =
        std::async(std::launch::async, confirmed, reduction.reproducer, std::cref(loaded_.context),
                   best_.kernelCase);
    stepLog_.publish(best_, reduction.reproducer.files);
    const Assessment& assessment = reduction.reproducer.assessment;
    history_.endRun(reduction.run, reduction.complete, std::string(nameOf(assessment.verdict)),
                    std::string(assessment.stage ? nameOf(*assessment.stage) : ""));
    reduction.result = best_.kernelCase;
    reduction.after = best_.assessment.size;
    if (original.kernelCase.compile.isPtx())
      reduction.instructions = {ptx::instructionsIn(original.kernelCase.source.text),
                                ptx::instructionsIn(best_.kernelCase.source.text)};
    reduction.workload = cache.workload();
    if (goal_.kind == Oracle::Kind::Undefined)
      addCure(reduction);
    // The ticket is made while nvcc builds the reproducer, and again if that does not fail.
    const bool wantsTicket = options_.ticket && !goal_.wrongAnswer;
    std::optional<Ticket> ticket = wantsTicket ? ticketFor(reduction) : std::nullopt;
    const ReproOutcome expected = reduction.reproducer.outcome;
    reduction.reproducer = confirming.get();
    if (ticket && reduction.reproducer.outcome != expected)
      ticket = ticketFor(reduction);
    Files files = filesBesideResult(reduction);
    if (ticket) {
      std::ranges::for_each(ticket->notes, std::bind_front(&Run::note, this));
      files.merge(ticket->files);
      reduction.measurements = std::move(ticket->measurements);
    }
    stepLog_.publish(best_, std::move(files));
    reduction.secondsTotal = clock_.seconds();
    return reduction;
  }

private:
  void note(const std::string& text) const {
    if (listener_.note)
      listener_.note(text);
  }

  void announce(std::string_view activity) const {
    if (listener_.activity)
      listener_.activity(activity);
  }

  /// An upgrade may put another compiler at the same path. NVRTC tells no patch level, but its size
  /// does.
  std::string releases(const Case& original) const {
    const Toolkit& toolkit = loaded_.context.toolkit;
    return fmt::format("{} {}", releaseVersion,
                       fs::file_size(original.compile.isPtx() ? ptxasFor(toolkit, original.compile)
                                                              : toolkit.nvrtcLibrary));
  }

  /// Sets the goal, and returns the original, with its witness if the search starts from that.
  std::pair<JudgedCase, std::optional<JudgedCase>> measure() {
    [[maybe_unused]] const std::future<void> ahead = compileAhead();
    Start start = measureOriginal(loaded_.context, loaded_.kernelCase, options_.checked);
    aimAsIn(start);
    // The workaround and the cure are tried on the user's launch again and again.
    if (!start.blocks.empty())
      context_.sampling = {1, start.blocks};
    if (!start.witness)
      return {judgeOriginal(std::move(start.original)), std::nullopt};
    return {{start.original, judgeCase(start.original)}, judgeOriginal(*start.witness)};
  }

  void aimAsIn(const Start& start) {
    std::ranges::for_each(start.notes, std::bind_front(&Run::note, this));
    goal_ = start.goal;
    shortcut_ = shortcutTo(goal_);
  }

  /// A cut that was in vain on the original may succeed on the small result. Sets the goal then.
  std::optional<JudgedCase> lateWitness() {
    if (goal_.kind != Oracle::Kind::Reference)
      return std::nullopt;
    announce("looking for a witness");
    const Start start = measureOriginal(loaded_.context, best_.kernelCase, true);
    if (!start.witness)
      return std::nullopt;
    aimAsIn(start);
    return judgeOriginal(*start.witness);
  }

  /// Measuring the original will ask for a second opinion, which a spare core can make meanwhile.
  std::future<void> compileAhead() const {
    const Case& original = loaded_.kernelCase;
    if (options_.jobs == 1 || original.oracle.kind != Oracle::Kind::Reference)
      return {};
    // Here, and not beside the measuring: only one worker has read the headers yet.
    Trial trial(workers_, original, std::nullopt);
    return std::async(std::launch::async, [this, &original, trial = std::move(trial)] {
      trial.compile(secondOpinionOn({loaded_.context.toolkit, original.compile}),
                    loaded_.context.device);
    });
  }

  void addCure(Reduction& reduction) {
    announce("looking for a cure");
    const Answer<Trial> original =
        Trial::start(workers_, loaded_.kernelCase, context_.maxSteps, context_.sampling);
    if (original)
      reduction.cure = findCure(workers_, loaded_, (*original).reference(), options_.jobs);
    if (reduction.cure)
      stepLog_.publish(best_, filesBesideResult(reduction));
  }

  static Files filesBesideResult(const Reduction& reduction) {
    Files files = reduction.reproducer.files;
    if (reduction.cure)
      files[cureFile] = reduction.cure->patch;
    return files;
  }

  /// The result is published by now, so a ticket that fails costs only itself.
  std::optional<Ticket> ticketFor(const Reduction& reduction) {
    TicketContext context{workers_, context_, options_.jobs, std::bind_front(&Run::announce, this)};
    if (options_.timeLimit)
      context.secondsPerSearch =
          std::clamp(*options_.timeLimit / 10, 1.0, context.secondsPerSearch);
    try {
      Case shown = reduction.result;
      Reproducer reproducer = reduction.reproducer;
      if (stepLog_.wantsAnonymity())
        anonymize(shown, reproducer, workers_, loaded_.context, goal_);
      Ticket ticket = makeTicket(context, {shown, reproducer, loaded_.gpu, options_.otherToolkits,
                                           recordedRunOf(history_, reduction.run),
                                           [&] { return loaded_; }, stepLog_.wantsAnonymity()});
      if (stepLog_.wantsAnonymity())
        ticket.notes.emplace(ticket.notes.begin(), staysAnonymized);
      return ticket;
    } catch (const std::exception& error) {
      if (interruptRequested())
        fail(ExitStatus::Interrupted, "interrupted; the result is in {}, without its ticket",
             stepLog_.folder().string());
      note(fmt::format("the result has no ticket: {}", error.what()));
      return std::nullopt;
    }
  }

  const Goal& searchGoal() const { return shortcut_ ? *shortcut_ : goal_; }

  CandidateAssessment judgeCase(const Case& kernelCase) const {
    return judge(loaded_.context, searchGoal(), kernelCase, {loaded_.context.maxSteps});
  }

  JudgedCase judgeOriginal(Case original) const {
    // A failure that comes and goes can miss its own rate by chance.
    CandidateAssessment assessment = judgeCase(original);
    for (int tries = 1; !assessment.kept() && goal_.failure.rate() < 1 && tries < 5; ++tries)
      assessment = judgeCase(original);
    if (!assessment.kept())
      fail(ExitStatus::Negative, "nothing to reduce: the case does not satisfy its oracle ({})",
           assessment.reason.empty() ? nameOf(assessment.verdict) : assessment.reason);
    return {std::move(original), std::move(assessment)};
  }

  bool resumeAtLastStep(const VerdictCache& cache) {
    if (stepLog_.steps() == 0)
      return false;
    Case last = stepLog_.caseAt(stepLog_.steps() - 1);
    const std::optional<CandidateAssessment> known = cache.find(identityOf(last));
    const CandidateAssessment assessment = known ? *known : judgeCase(last);
    if (!assessment.kept())
      return false;
    best_ = {std::move(last), assessment};
    stepLog_.publish(best_);
    return true;
  }

  /// Bisects the run's steps, of which the last is known to miss the goal.
  JudgedCase lastConfirmedStep(JudgedCase confirmed) {
    for (std::uint32_t good = 0, bad = stepLog_.steps() - 1; good + 1 < bad;) {
      const std::uint32_t middle = std::midpoint(good, bad);
      Case stored = stepLog_.caseAt(middle);
      CandidateAssessment assessment = judgeCase(stored);
      (assessment.kept() ? good : bad) = middle;
      if (assessment.kept())
        confirmed = {std::move(stored), std::move(assessment)};
    }
    return confirmed;
  }

  std::uint32_t takeStep(JudgedCase judged, const std::string& transform) {
    const std::uint32_t step = stepLog_.addStep(judged, transform);
    best_ = std::move(judged);
    return step;
  }

  /// False where time ran out.
  bool search(VerdictCache& cache) {
    const auto report = [&](const Lineage& lineage) {
      if (listener_.progress)
        listener_.progress(
            {best_.assessment.size, cache.workload(), lineage.transform, clock_.seconds()});
    };
    const auto improved = [&](const JudgedCase& judged, const Lineage& lineage) {
      const std::uint32_t step = takeStep(judged, lineage.transform);
      report(lineage);
      return step;
    };
    const auto crashed = [&](const Lineage& lineage, const std::string& how) {
      cache.record(
          "a crash of " + lineage.transform, lineage,
          {.verdict = CandidateVerdict::Broke, .size = best_.assessment.size, .reason = how}, 0);
      if (options_.strict)
        fail(ExitStatus::Internal, "the transform {} failed: {}", lineage.transform, how);
      note(fmt::format("the transform {} has a bug, so the run goes on without it: {}",
                       lineage.transform, llvm::StringRef(how).split('\n').first.str()));
    };
    try {
      const Deadline deadline(workers_, options_.timeLimit
                                            ? std::optional(*options_.timeLimit - clock_.seconds())
                                            : std::nullopt);
      CandidatePool pool(loaded_.context, searchGoal(), cache, options_.jobs);
      Search(workers_, pool, goal_, best_, stepLog_.steps() - 1, crashedTransforms_,
             {improved, report, crashed})
          .run();
      return true;
    } catch (const Error& error) {
      if (error.status() != ExitStatus::Interrupted)
        throw;
      if (interruptRequested())
        fail(ExitStatus::Interrupted,
             "interrupted; the best case so far ({} tokens) is in {}, and --resume goes on from "
             "there",
             best_.assessment.size.tokens, stepLog_.folder().string());
      return false;
    }
  }

  Workers& workers_;
  History& history_;
  const LoadedCase& loaded_;
  const ReductionOptions& options_;
  const Stopwatch& clock_;
  const ReductionListener& listener_;
  /// For the user's own case.
  OracleContext context_;
  StepLog stepLog_;
  Goal goal_;
  std::optional<Goal> shortcut_;
  JudgedCase best_;
  std::set<TransformId> crashedTransforms_;
};

} // namespace

Reduction reduce(Workers& workers, History& history, const LoadedCase& loaded,
                 const ReductionOptions& options, const Stopwatch& clock,
                 const ReductionListener& listener) {
  return Run(workers, history, loaded, options, clock, listener).perform();
}

} // namespace cureduce
