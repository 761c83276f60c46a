#include "reducer/run/reduction.h"

#include "reducer/run/step_log.h"
#include "reducer/search/search.h"
#include "reducer/ticket/anonymize.h"
#include "reducer/ticket/ticket.h"
#include "workers/case_identity.h"
#include "workers/deadline.h"

namespace cureduce {
namespace {

class Run {
public:
  Run(Workshop& workshop, History& history, const LoadedCase& loaded,
      const ReductionOptions& options, const Stopwatch& clock, const ReductionListener& listener)
      : workshop_(workshop), history_(history), loaded_(loaded), options_(options), clock_(clock),
        listener_(listener),
        journal_(workshop, history, loaded, options.output, options.resume, clock) {}

  Reduction perform() {
    if (options_.resume && !journal_.isResumed())
      note(fmt::format("no run into {} is recorded, so a new one starts",
                       journal_.folder().string()));
    announce("judging the original");
    const Position original = measure();
    Reduction reduction{
        .run = journal_.begin(), .output = journal_.folder(), .before = original.ruling.size};
    Ledger ledger(history_, reduction.run);
    if (!resumeAtLastStep(ledger))
      takeStep(original, "step-zero");

    for (;;) {
      announce("looking for the first edits");
      workshop_.takeEffort();
      reduction.complete = search(ledger);
      journal_.flush();
      ledger.flush();
      reduction.seconds = clock_.seconds();
      reduction.effort = workshop_.takeEffort();
      announce("confirming the result");
      workshop_.startAfresh();
      reduction.conclusion = conclude(loaded_.rig, goal_, best_.kernelCase);
      if (!shortcut_ || meets(reduction.conclusion.assessment, goal_))
        break;
      note("the result was not confirmed, so the search goes back and now confirms each step");
      shortcut_.reset();
      ledger.forget();
      takeStep(lastConfirmedStep(original), "retreat");
    }

    journal_.publish(best_, reduction.conclusion.files);
    const Assessment& assessment = reduction.conclusion.assessment;
    history_.endRun(reduction.run, reduction.complete, std::string(nameOf(assessment.verdict)),
                    std::string(assessment.stage ? nameOf(*assessment.stage) : ""));
    reduction.result = best_.kernelCase;
    reduction.after = best_.ruling.size;
    reduction.workload = ledger.workload();
    if (options_.ticket)
      addTicket(reduction);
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

  /// Sets the goal, and returns where the search starts.
  Position measure() {
    [[maybe_unused]] const std::future<void> ahead = compileAhead();
    Start start = measureOriginal(loaded_.rig, loaded_.kernelCase, options_.checked);
    std::ranges::for_each(start.notes, std::bind_front(&Run::note, this));
    goal_ = std::move(start.goal);
    shortcut_ = shortcutTo(goal_);
    return judgeOriginal(std::move(start.original));
  }

  /// Measuring the original will ask for its debug build, which a spare core can make meanwhile.
  std::future<void> compileAhead() const {
    const Case& original = loaded_.kernelCase;
    if (options_.jobs == 1 || original.oracle.kind != Oracle::Kind::Reference)
      return {};
    // Here, and not beside the measuring: only one worker has read the headers yet.
    Trial trial(workshop_, original, std::nullopt);
    return std::async(std::launch::async, [this, &original, trial = std::move(trial)] {
      trial.compile(debugBuild({loaded_.rig.toolkit, original.compile}), loaded_.rig.device);
    });
  }

  /// The result is published by now, so a ticket that fails costs only itself.
  void addTicket(Reduction& reduction) {
    Means means{workshop_, loaded_.rig, options_.jobs, std::bind_front(&Run::announce, this)};
    if (options_.timeLimit)
      means.secondsPerSearch = std::clamp(*options_.timeLimit / 10, 1.0, means.secondsPerSearch);
    try {
      Case shown = reduction.result;
      Conclusion conclusion = reduction.conclusion;
      if (journal_.wantsAnonymity()) {
        anonymize(shown, conclusion, workshop_, loaded_.rig, goal_);
        note(staysAnonymized);
      }
      Ticket ticket = makeTicket(means, {shown, conclusion, loaded_.gpu, options_.otherToolkits,
                                         pastOf(history_, reduction.run), [&] { return loaded_; },
                                         journal_.wantsAnonymity()});
      std::ranges::for_each(ticket.notes, std::bind_front(&Run::note, this));
      Files files = reduction.conclusion.files;
      files.merge(ticket.files);
      journal_.publish(best_, std::move(files));
      reduction.measurements = std::move(ticket.measurements);
    } catch (const std::exception& error) {
      if (interruptRequested())
        fail(ExitStatus::Interrupted, "interrupted; the result is in {}, without its ticket",
             journal_.folder().string());
      note(fmt::format("the result has no ticket: {}", error.what()));
    }
  }

  const Goal& searchGoal() const { return shortcut_ ? *shortcut_ : goal_; }

  Ruling rule(const Case& kernelCase) const {
    return judge(loaded_.rig, searchGoal(), kernelCase, {loaded_.rig.maxSteps});
  }

  Position judgeOriginal(Case original) const {
    // A failure that comes and goes can miss its own rate by chance.
    Ruling ruling = rule(original);
    for (int tries = 1; !ruling.kept() && goal_.failure.rate() < 1 && tries < 5; ++tries)
      ruling = rule(original);
    if (!ruling.kept())
      fail(ExitStatus::Negative, "nothing to reduce: the case does not satisfy its oracle ({})",
           ruling.reason.empty() ? nameOf(ruling.outcome) : ruling.reason);
    return {std::move(original), std::move(ruling)};
  }

  bool resumeAtLastStep(const Ledger& ledger) {
    if (journal_.steps() == 0)
      return false;
    Case last = journal_.caseAt(journal_.steps() - 1);
    const std::optional<Ruling> known = ledger.find(identityOf(last));
    const Ruling ruling = known ? *known : rule(last);
    if (!ruling.kept())
      return false;
    best_ = {std::move(last), ruling};
    journal_.publish(best_);
    return true;
  }

  /// Bisects the run's steps, of which the last is known to miss the goal.
  Position lastConfirmedStep(Position confirmed) {
    for (std::uint32_t good = 0, bad = journal_.steps() - 1; good + 1 < bad;) {
      const std::uint32_t middle = std::midpoint(good, bad);
      Case stored = journal_.caseAt(middle);
      Ruling ruling = rule(stored);
      (ruling.kept() ? good : bad) = middle;
      if (ruling.kept())
        confirmed = {std::move(stored), std::move(ruling)};
    }
    return confirmed;
  }

  std::uint32_t takeStep(Position position, const std::string& transform) {
    const std::uint32_t step = journal_.addStep(position, transform);
    best_ = std::move(position);
    return step;
  }

  /// False where time ran out.
  bool search(Ledger& ledger) {
    const auto report = [&](const Lineage& lineage) {
      if (listener_.progress)
        listener_.progress(
            {best_.ruling.size, ledger.workload(), lineage.transform, clock_.seconds()});
    };
    const auto improved = [&](const Position& position, const Lineage& lineage) {
      const std::uint32_t step = takeStep(position, lineage.transform);
      report(lineage);
      return step;
    };
    try {
      const Halter halter(workshop_, options_.timeLimit
                                         ? std::optional(*options_.timeLimit - clock_.seconds())
                                         : std::nullopt);
      Lanes lanes(loaded_.rig, searchGoal(), ledger, options_.jobs);
      Search(workshop_, lanes, goal_, best_, journal_.steps() - 1, {improved, report}).run();
      return true;
    } catch (const Error& error) {
      if (error.status() != ExitStatus::Interrupted)
        throw;
      if (interruptRequested())
        fail(ExitStatus::Interrupted,
             "interrupted; the best case so far ({} tokens) is in {}, and --resume goes on from "
             "there",
             best_.ruling.size.tokens, journal_.folder().string());
      return false;
    }
  }

  Workshop& workshop_;
  History& history_;
  const LoadedCase& loaded_;
  const ReductionOptions& options_;
  const Stopwatch& clock_;
  const ReductionListener& listener_;
  Journal journal_;
  Goal goal_;
  std::optional<Goal> shortcut_;
  Position best_;
};

} // namespace

Reduction reduce(Workshop& workshop, History& history, const LoadedCase& loaded,
                 const ReductionOptions& options, const Stopwatch& clock,
                 const ReductionListener& listener) {
  return Run(workshop, history, loaded, options, clock, listener).perform();
}

} // namespace cureduce
