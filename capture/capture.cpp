#include "capture/capture.h"

#include "capture/launch_judge.h"
#include "frontend/symbols.h"
#include "output/output_folder.h"
#include "support/error.h"
#include "support/spelling.h"

#include <chrono>
#include <llvm/ADT/StringExtras.h>

namespace cureduce::capture {
namespace {

using Level = LaunchAssessment::Level;

/// In place of the original's digest, so that a capture may replace an earlier one.
constexpr const char* folderMark = "capture";

ListedLaunch listed(std::uint64_t number, const HeldLaunch& launch) {
  return {number, kernelNameOf(launch.symbol()), launch.greeting().launch};
}

void noteUnseen(const RunningProgram& program, const Note& note) {
  for (const auto& [reason, count] : program.unseenLaunches())
    note(describe(Skipped{.count = count, .reason = reason}));
}

[[noreturn]] void failWithoutLaunches(RunningProgram& program) {
  fail(ExitStatus::BadInput, "the program {}, and launched no kernel{}", describe(program.finish()),
       !program.unseenLaunches().empty() ? " that can be recorded"
       : program.usedCuda()              ? ""
                                         : ": it never started a CUDA driver");
}

Command commandFor(const Order& order, const Sources& sources) {
  Command command = order.command;
  command.environment.merge(sources.environment());
  return command;
}

class Capturing {
public:
  Capturing(Workers& workers, const Order& order, const Note& note)
      : workers_(workers), order_(order), note_(note), folder_(order.output, folderMark),
        sources_(workers, order.sources, order.settings, note),
        program_(std::in_place, commandFor(order, sources_), workers.toolkit()),
        judge_(workers, order.choices) {}

  Captured run() try {
    try {
      followProgram();
    } catch (const InputsLost&) {
      judgeAgain(program_->launches());
    }
    noteUnseen(*program_, note_);
    if ((!best_ && (order_.needsCase || bestLaunch_.number == 0)) ||
        (order_.pick == Pick::FirstWrong && bestAssessment_.level < Level::Findings))
      failWithoutCase();
    countGaps();
    if (!order_.needsCase && bestAssessment_.level < Level::Findings &&
        !coverage_.skipped().empty())
      return {bestLaunch_, {}, program_->finish(), bestAssessment_, coverage_, false};
    if (!best_->isWhole())
      failAsAgreeingInPart(coverage_);
    noteChoice();
    return publish();
  } catch (const Error& error) {
    if (error.status() != ExitStatus::Interrupted || order_.pick == Pick::Numbered || !best_)
      throw;
    fail(ExitStatus::Interrupted, "interrupted at launch {}; {}", program_->launches(),
         bestAssessment_.level >= Level::Findings
             ? fmt::format("so far, {} is the worst:\n{}", nameOf(bestLaunch_),
                           bestAssessment_.detail)
             : "nothing was wrong in the launches that were judged before it");
  }

private:
  void followProgram() {
    while (!isDone()) {
      const std::optional<HeldLaunch> launch = program_->nextLaunch();
      if (!launch)
        break;
      consider(*launch);
    }
  }

  void judgeAgain(std::uint64_t number) {
    note_(fmt::format("launch {} goes wrong, so the program runs again up to it, to record it",
                      number));
    program_.emplace(commandFor(order_, sources_), workers_.toolkit());
    isCutShort_ = true;
    judge_.requireCases();
    while (const std::optional<HeldLaunch> launch = program_->nextLaunch())
      if (const ListedLaunch current = listed(program_->launches(), *launch);
          current.number == number)
        return tryTo(current, [&] { record(*launch, current); });
    coverage_.skip(number, "it went wrong, and did not come in a second run");
  }

  /// Adds what only the program as a whole can tell.
  void countGaps() {
    for (const auto& [number, reason] : program_->lostOverlaps()) {
      if (coverage_.skip(number, reason) && order_.pick != Pick::Numbered &&
          noted_.insert(reason).second)
        note_(fmt::format("launch {} is not judged in full: {}", number, reason));
    }
    for (const std::uint64_t number : judgedAsPtx_)
      coverage_.skip(number, "only its PTX was judged, so NVVM went unchecked");
    if (program_->pausedLaunches() != 0)
      coverage_.skipUnnumbered(
          program_->pausedLaunches(),
          "a launch came just after its kernel had been passed over, and was only counted");
    for (const auto& [reason, count] : program_->unseenLaunches())
      coverage_.skipUnnumbered(count, reason);
    if (isDone())
      coverage_.skipUnnumbered(0, "no launch after " + nameOf(bestLaunch_) + " was judged");
    else if (isCutShort_)
      coverage_.skipUnnumbered(
          0, fmt::format("no launch after launch {} was judged", program_->launches()));
    else if (const Ending ending = program_->finish(); ending.bySignal)
      coverage_.skipUnnumbered(0, "the program ended early: it " + describe(ending));
  }

  std::string noneDiffers() const {
    const auto [judged, all] = coverage_.launches();
    return fmt::format("none of {} launches is known to differ from the reference{}", all,
                       judged != all ? fmt::format(" ({} not judged)", all - judged) : "");
  }

  void noteChoice() const {
    if (order_.pick == Pick::Numbered)
      return;
    if (isDone())
      note_(fmt::format("{} differs from the reference: {}", nameOf(bestLaunch_),
                        bestAssessment_.detail));
    else if (order_.pick == Pick::FirstWrong)
      note_(fmt::format("{}, but {} has a fault of its own:\n{}", noneDiffers(),
                        nameOf(bestLaunch_),
                        llvm::StringRef(bestAssessment_.detail).rtrim().str()));
    else
      note_(fmt::format("{}; going on with {}", noneDiffers(), nameOf(bestLaunch_)));
  }

  Captured publish() {
    if (order_.pick == Pick::Numbered || bestAssessment_.level != Level::NotJudged)
      best_->splitPools();
    std::ranges::for_each(best_->gaps(), note_);
    folder_.publish(best_->files());
    Captured captured{bestLaunch_, best_->result(), {}, bestAssessment_, coverage_};
    if (!isDone() || (!order_.stopsProgram && best_->end() != End::Hang))
      captured.ending = program_->finish();
    return captured;
  }

  bool isDone() const {
    return best_ && (order_.pick == Pick::Numbered || bestAssessment_.level == Level::Wrong);
  }

  void consider(const HeldLaunch& launch) {
    const ListedLaunch current = listed(program_->launches(), launch);
    kernelNames_.insert(current.kernel);
    if (!order_.kernel.empty() && !isNamed(launch.symbol(), order_.kernel))
      return;
    ++matches_;
    if (order_.pick == Pick::Numbered && matches_ != order_.number)
      return;
    coverage_.add(current);
    tryTo(current, [&] { record(launch, current); });
  }

  void tryTo(const ListedLaunch& current, llvm::function_ref<void()> work) {
    try {
      work();
    } catch (const HungUp&) {
      pass(current, {ExitStatus::BadInput, "its process ended meanwhile"});
    } catch (const Error& error) {
      if (error.status() != ExitStatus::BadInput && error.status() != ExitStatus::Internal)
        throw;
      pass(current, error);
    }
  }

  /// Holding a launch takes many times as long as making it, and a library may make millions.
  const KernelSource& sourceOf(const HeldLaunch& launch) try {
    return sources_.find(launch);
  } catch (const Error& error) {
    constexpr std::uint64_t mostListed = 100;
    if (error.status() == ExitStatus::BadInput && ++withoutSource_[launch.symbol()] >= mostListed)
      launch.pauseKernel();
    throw;
  }

  void record(const HeldLaunch& launch, const ListedLaunch& current) {
    const KernelSource& source = sourceOf(launch);
    if (order_.pick == Pick::Numbered) {
      const auto recording = std::make_shared<Recording>(workers_, order_.choices, launch, source,
                                                         nullptr, std::nullopt);
      recording->settle();
      best_ = recording;
      bestLaunch_ = current;
      return;
    }
    noteProgress(current);
    const auto [assessment, recording] = judge_.lookAt(launch, source);
    if (assessment.level < Level::Agrees)
      skip(current, assessment.detail);
    // The user's program is not that PTX, as it is with a framework.
    else if (const Compile& compile = source.outline.compile;
             compile.isPtx() && (compile.framework == "nvcc" || compile.framework == "nvrtc"))
      judgedAsPtx_.push_back(current.number);
    if (!best_ || (recording && assessment.level > bestAssessment_.level))
      std::tie(best_, bestLaunch_, bestAssessment_) = std::tie(recording, current, assessment);
  }

  /// A search goes on past a launch that cannot be recorded.
  void pass(const ListedLaunch& launch, const Error& error) {
    if (order_.pick == Pick::Numbered)
      fail(error.status(), "{} cannot be recorded: {}", nameOf(launch), error.what());
    skip(launch, error.what());
  }

  void skip(const ListedLaunch& launch, const std::string& message) {
    const std::string reason = firstErrorIn(message);
    coverage_.skip(launch.number, reason);
    // A framework launches many kernels of its libraries, which are all passed over alike.
    constexpr unsigned mostNotes = 3;
    if (noted_.insert(launch.kernel + reason).second && ++notesOfReason_[reason] <= mostNotes)
      note_(fmt::format("{} is passed over{}: {}", nameOf(launch),
                        notesOfReason_[reason] == mostNotes ? ", as are any more like it" : "",
                        reason));
  }

  /// A long search gets ever fewer lines.
  void noteProgress(const ListedLaunch& launch) {
    const auto elapsed = std::chrono::steady_clock::now() - start_;
    if (elapsed < nextProgress_)
      return;
    nextProgress_ = elapsed + elapsed / 10 + std::chrono::seconds(3);
    note_("judging " + nameOf(launch));
  }

  [[noreturn]] void failWithoutCase() {
    if (program_->launches() == 0)
      failWithoutLaunches(*program_);
    const std::string ending = "the program " + describe(program_->finish());
    if (matches_ == 0)
      fail(ExitStatus::BadInput, "{}, and launched no kernel '{}'{}", ending, order_.kernel,
           suggestionFor(order_.kernel, {kernelNames_.begin(), kernelNames_.end()}));
    if (order_.pick == Pick::Numbered)
      fail(ExitStatus::BadInput, "{} after {} launches{}, so there is no launch {}", ending,
           matches_, order_.kernel.empty() ? "" : " of " + order_.kernel, order_.number);
    if (!best_)
      fail(ExitStatus::BadInput, "{}, and none of its {} launches could be recorded", ending,
           matches_);
    countGaps();
    fail(ExitStatus::Negative, "{}, and {}", ending, noneDiffers());
  }

  Workers& workers_;
  const Order& order_;
  const Note& note_;
  OutputFolder folder_;
  Sources sources_;
  std::optional<RunningProgram> program_;
  LaunchJudge judge_;
  /// Whether the rest of the program runs unseen.
  bool isCutShort_ = false;

  std::uint64_t matches_ = 0;
  Coverage coverage_;
  std::set<std::string> kernelNames_;
  /// How often each kernel without source was launched, by its symbol.
  std::map<std::string, std::uint64_t> withoutSource_;
  std::vector<std::uint64_t> judgedAsPtx_;
  std::set<std::string> noted_;
  std::map<std::string, unsigned> notesOfReason_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::duration nextProgress_{};

  std::shared_ptr<Recording> best_;
  ListedLaunch bestLaunch_;
  LaunchAssessment bestAssessment_;
};

} // namespace

Listing listLaunches(const Command& command, const Toolkit& toolkit, const Note& note) {
  RunningProgram program(command, toolkit);
  std::vector<ListedLaunch> launches;
  while (const std::optional<HeldLaunch> launch = program.nextLaunch())
    launches.push_back(listed(launches.size() + 1, *launch));
  noteUnseen(program, note);
  if (launches.empty())
    failWithoutLaunches(program);
  return {std::move(launches), program.finish()};
}

Captured captureLaunch(Workers& workers, const Order& order, const Note& note) {
  return Capturing(workers, order, note).run();
}

} // namespace cureduce::capture
