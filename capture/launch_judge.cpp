#include "capture/launch_judge.h"

#include "oracle/evidence/divergence.h"
#include "support/error.h"
#include "workers/deadline.h"

#include <cmath>
#include <llvm/ADT/ScopeExit.h>

namespace cureduce::capture {
namespace {

using enum LaunchAssessment::Level;

constexpr const char* budgetIsSpent =
    "the budgets of steps and of time are spent; --max-steps raises both";
constexpr const char* timeIsUp =
    "the reference takes longer than the budget of time; --max-steps raises it";
constexpr double usualSeconds = 30;
/// For a kernel that comes when the budget is spent.
constexpr double leastSecondsOfLaunch = 8;
/// The reference leaves so much time for the comparisons.
constexpr double secondsForComparisons = 10;
/// The least launch takes as long to record as so many steps take. Each byte counts as one more.
constexpr std::uint64_t stepsOfRecording = 1'000'000;
/// A bug that hides within the bounds of rounding shows in a kernel's first launches, as a rule.
constexpr unsigned launchesJudgedStrictly = 3;

} // namespace

double LaunchJudge::secondsLeft() const {
  // The budget grows ever more slowly: late launches are looked at too, and add little time.
  return usualSeconds * std::max(1.0, double(choices_.stepsToSample) / usualStepsToSample) +
         std::sqrt(clock_.seconds()) / 2 - secondsSpent_ - lookClock_.seconds();
}

double LaunchJudge::secondsFor(bool isSuspect) const {
  return std::max(secondsLeft(), isSuspect || needsCases_ ? usualSeconds : leastSecondsOfLaunch);
}

JudgedLaunch LaunchJudge::lookAt(const HeldLaunch& launch, const KernelSource& source) {
  lookClock_ = {};
  const llvm::scope_exit charge([&] { secondsSpent_ += lookClock_.seconds(); });
  const auto [entry, isNew] = kernels_.try_emplace(&source);
  Kernel& kernel = entry->second;
  if (stepsSpent_ <= choices_.stepsToSample && !kernel.isTooLarge &&
      secondsLeft() > secondsForComparisons)
    return judge(launch, source, choices_);
  if (isNew)
    return judge(launch, source, briefly(choices_));
  if (secondsLeft() <= 0) {
    launch.pauseKernel();
    return {{NotJudged, budgetIsSpent}};
  }

  const std::optional<double> divergence =
      kernel.secondOpinion && std::isfinite(kernel.tolerance)
          ? kernel.secondOpinion->divergenceIn(launch, workers_, secondsLeft())
          : std::nullopt;
  if (divergence && divergence <= kernel.tolerance)
    return {{NotJudged, "it is past the budget of steps, so it was only compared with an "
                        "unoptimised build on the GPU"}};
  kernel.tolerance = std::max(kernel.tolerance, Divergence::headroom * divergence.value_or(0));
  return judge(launch, source, briefly(choices_),
               Divergence{.size = divergence.value_or(0)}.isGross());
}

JudgedLaunch LaunchJudge::judge(const HeldLaunch& launch, const KernelSource& source,
                                const Choices& choices, bool isSuspect) {
  stepsSpent_ += stepsOfRecording;
  Kernel& kernel = kernels_.at(&source);
  if (!endsInTime(kernel, [&] {
        last_ = std::make_shared<Recording>(workers_, choices, launch, source, last_.get(),
                                            needsCases_ ? std::nullopt
                                                        : std::optional(secondsFor(isSuspect)));
      }))
    return {{NotJudged, timeIsUp}};
  stepsSpent_ += last_->bytes();
  // A digest of more would take longer than a sample does.
  if (last_->bytes() > 4 * Blob::largeSize)
    return {assess(*last_, kernel, isSuspect), last_};
  const std::string fingerprint = last_->fingerprint();
  if (!assessments_.contains(fingerprint))
    assessments_.emplace(fingerprint, assess(*last_, kernel, isSuspect));
  return {assessments_.at(fingerprint), last_};
}

LaunchAssessment LaunchJudge::assess(Recording& recording, Kernel& kernel, bool isSuspect) {
  LaunchAssessment assessment{NotJudged, timeIsUp};
  endsInTime(kernel, [&] {
    const Deadline deadline(workers_, secondsFor(isSuspect || recording.isSuspect()));
    assessment = recording.judge(++kernel.judgedLaunches <= launchesJudgedStrictly);
    // Most launches are run in a second order too.
    stepsSpent_ += 2 * recording.steps();
    kernel.isTooLarge |= recording.isTooLarge();
    if (kernel.judgedLaunches == 1)
      kernel.secondOpinion = recording.secondOpinion();
  });
  return assessment;
}

bool LaunchJudge::endsInTime(Kernel& kernel, llvm::function_ref<void()> work) try {
  work();
  return true;
} catch (const Error& error) {
  if (error.status() != ExitStatus::Interrupted || interruptRequested())
    throw;
  kernel.isTooLarge = true;
  return false;
}

} // namespace cureduce::capture
