#include "reducer/reduction.h"

#include "reducer/halter.h"
#include "reducer/output_folder.h"
#include "reducer/search/search.h"
#include "reducer/ticket/ticket.h"

namespace cureduce {
namespace {

/// The same for the same case in any folder and any release.
std::string digestOf(const Files& files) {
  std::string digests;
  for (const auto& [name, content] : files)
    digests += name + cureduce::digestOf(content);
  return cureduce::digestOf(digests);
}

class Run {
public:
  Run(Workshop& workshop, History& history, const LoadedCase& loaded,
      const ReductionOptions& options, const Stopwatch& clock, const ReductionListener& listener)
      : workshop_(workshop), history_(history), loaded_(loaded), options_(options), clock_(clock),
        listener_(listener),
        original_(digestOf(filesOf(loaded.kernelCase, workshop.signatureOf(loaded.kernelCase)))),
        folder_(options.output, original_) {}

  Reduction perform() {
    const std::optional<RunRecord> earlier = runToResume();
    [[maybe_unused]] const std::future<void> ahead = compileAhead();
    Start start = measureOriginal(loaded_.rig, loaded_.kernelCase, options_.checked);
    std::ranges::for_each(start.notes, std::bind_front(&Run::note, this));
    goal_ = std::move(start.goal);
    shortcut_ = shortcutTo(goal_);
    const Position original = judgeOriginal(std::move(start.original));

    Reduction reduction{.output = folder_.path(), .before = original.ruling.size};
    run_ = reduction.run = earlier ? earlier->id : beginRun();
    Ledger ledger(history_, run_);
    if (!earlier || !resumeAtLastStep(ledger))
      takeStep(original, "step-zero");

    for (;;) {
      workshop_.takeEffort();
      reduction.complete = search(ledger);
      reduction.seconds = clock_.seconds();
      reduction.effort = workshop_.takeEffort();
      workshop_.startAfresh();
      reduction.conclusion = conclude(loaded_.rig, goal_, best_.kernelCase);
      if (!shortcut_ || meets(reduction.conclusion.assessment, goal_))
        break;
      note("the result was not confirmed, so the search goes back and now confirms each step");
      shortcut_.reset();
      ledger.forget();
      takeStep(lastConfirmedStep(original), "retreat");
    }

    Files files = publishedFiles(best_);
    files.insert(reduction.conclusion.files.begin(), reduction.conclusion.files.end());
    folder_.publish(files);
    const Assessment& assessment = reduction.conclusion.assessment;
    history_.endRun(run_, reduction.complete, std::string(nameOf(assessment.verdict)),
                    std::string(assessment.stage ? nameOf(*assessment.stage) : ""));
    reduction.result = best_.kernelCase;
    reduction.after = best_.ruling.size;
    reduction.workload = ledger.workload();
    if (options_.ticket)
      addTicket(reduction, std::move(files));
    reduction.secondsTotal = clock_.seconds();
    return reduction;
  }

private:
  void note(const std::string& text) const {
    if (listener_.note)
      listener_.note(text);
  }

  /// Measuring the original will ask for its debug build, which a spare core can make meanwhile.
  std::future<void> compileAhead() const {
    if (options_.jobs == 1 || loaded_.kernelCase.oracle.kind != Oracle::Kind::Reference)
      return {};
    return std::async(std::launch::async, [this] {
      const Case& original = loaded_.kernelCase;
      Trial(workshop_, original, std::nullopt)
          .compile(debugBuild({loaded_.rig.toolkit, original.compile}), loaded_.rig.device);
    });
  }

  /// The result is published by now, so a ticket that fails costs only itself.
  void addTicket(Reduction& reduction, Files files) {
    Means means{workshop_, loaded_.rig, options_.jobs};
    if (options_.timeLimit)
      means.secondsPerSearch = std::clamp(*options_.timeLimit / 10, 1.0, means.secondsPerSearch);
    try {
      Ticket ticket = makeTicket(means, {reduction.result, reduction.conclusion, loaded_.gpu,
                                         options_.otherToolkits, pastOf(history_, run_),
                                         [&] { return loaded_; }});
      std::ranges::for_each(ticket.notes, std::bind_front(&Run::note, this));
      files.merge(ticket.files);
      folder_.publish(files);
      reduction.measurements = std::move(ticket.measurements);
    } catch (const std::exception& error) {
      if (interruptRequested())
        fail(ExitStatus::Interrupted, "interrupted; the result is in {}, without its ticket",
             folder_.path().string());
      note(fmt::format("the result has no ticket: {}", error.what()));
    }
  }

  std::optional<RunRecord> runToResume() const {
    if (!options_.resume)
      return std::nullopt;
    std::optional<RunRecord> earlier = history_.lastRunInto(folder_.path());
    if (!earlier) {
      note(fmt::format("no run into {} is recorded, so a new one starts", folder_.path().string()));
    } else if (earlier->original != original_) {
      fail(ExitStatus::BadInput, "run {} cannot be resumed: the case has changed since",
           earlier->id);
    } else if (earlier->device != nameOf(loaded_.rig.device) ||
               earlier->toolkit != loaded_.rig.toolkit.nvrtcLibrary) {
      fail(ExitStatus::BadInput, "run {} cannot be resumed: it used the {} and {}", earlier->id,
           earlier->device, earlier->toolkit);
    }
    return earlier;
  }

  RunId beginRun() const {
    return history_.beginRun({.started = std::time(nullptr),
                              .casePath = fs::absolute(loaded_.caseFile).lexically_normal(),
                              .output = folder_.path(),
                              .original = original_,
                              .device = std::string(nameOf(loaded_.rig.device)),
                              .toolkit = loaded_.rig.toolkit.nvrtcLibrary});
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
    const std::vector<StepRecord> steps = history_.steps(run_);
    if (steps.empty())
      return false;
    nextStep_ = steps.back().number + 1;
    earlierSeconds_ = steps.back().seconds;
    Case last = restoreCase(workshop_, history_.files(run_, steps.back().number));
    const std::optional<Ruling> known = ledger.find(identityOf(last));
    const Ruling ruling = known ? *known : rule(last);
    if (!ruling.kept())
      return false;
    best_ = {std::move(last), ruling};
    folder_.publish(publishedFiles(best_));
    return true;
  }

  /// Bisects the run's steps, of which the last is known to miss the goal.
  Position lastConfirmedStep(Position confirmed) const {
    for (std::uint32_t good = 0, bad = nextStep_ - 1; good + 1 < bad;) {
      const std::uint32_t middle = std::midpoint(good, bad);
      Case stored = restoreCase(workshop_, history_.files(run_, middle));
      Ruling ruling = rule(stored);
      (ruling.kept() ? good : bad) = middle;
      if (ruling.kept())
        confirmed = {std::move(stored), std::move(ruling)};
    }
    return confirmed;
  }

  Signature signatureOf(const Position& position) const {
    return position.ruling.signature ? *position.ruling.signature
                                     : workshop_.signatureOf(position.kernelCase);
  }

  Files publishedFiles(const Position& position) const {
    Files files = filesOf(position.kernelCase, signatureOf(position));
    files["linemap.json"] = lineMapOf(position.kernelCase.source);
    return files;
  }

  std::uint32_t takeStep(Position position, const std::string& transform) {
    position.ruling.signature = signatureOf(position);
    const Size& size = position.ruling.size;
    history_.addStep(
        run_, {nextStep_, transform, size.tokens, size.threads, earlierSeconds_ + clock_.seconds()},
        storedFilesOf(position.kernelCase, *position.ruling.signature));
    best_ = std::move(position);
    folder_.publish(publishedFiles(best_));
    return nextStep_++;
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
      Search(workshop_, lanes, goal_, best_, nextStep_ - 1, {improved, report}).run();
      return true;
    } catch (const Error& error) {
      if (error.status() != ExitStatus::Interrupted)
        throw;
      if (interruptRequested())
        fail(ExitStatus::Interrupted,
             "interrupted; the best case so far ({} tokens) is in {}, and --resume goes on from "
             "there",
             best_.ruling.size.tokens, folder_.path().string());
      return false;
    }
  }

  Workshop& workshop_;
  History& history_;
  const LoadedCase& loaded_;
  const ReductionOptions& options_;
  const Stopwatch& clock_;
  const ReductionListener& listener_;
  const std::string original_;
  OutputFolder folder_;
  Goal goal_;
  std::optional<Goal> shortcut_;
  RunId run_ = 0;
  Position best_;
  std::uint32_t nextStep_ = 0;
  double earlierSeconds_ = 0;
};

} // namespace

Reduction reduce(Workshop& workshop, History& history, const LoadedCase& loaded,
                 const ReductionOptions& options, const Stopwatch& clock,
                 const ReductionListener& listener) {
  return Run(workshop, history, loaded, options, clock, listener).perform();
}

} // namespace cureduce
