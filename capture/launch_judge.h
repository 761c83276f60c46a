// Decides how closely each launch of a program is looked at.
//
// The first launch of each kernel is judged by the reference. So are the others, until the budget
// of steps is spent. After that they are compared with their second opinion on the GPU, and judged
// only where the two differ. That has a budget of time, as nothing tells ahead what it takes.
#pragma once

#include "capture/recording.h"
#include "support/stopwatch.h"

namespace cureduce::capture {

struct JudgedLaunch {
  LaunchAssessment assessment;
  /// None where the launch was not recorded.
  std::shared_ptr<Recording> recording;
};

class LaunchJudge {
public:
  LaunchJudge(Workers& workers, const Choices& choices) : workers_(workers), choices_(choices) {}

  /// Throws `BadInput` where the launch cannot be recorded, and `InputsLost`.
  JudgedLaunch lookAt(const HeldLaunch& launch, const KernelSource& source);
  /// From now on, each launch is recorded with all its data, and gets the time of a suspect.
  void requireCases() { needsCases_ = true; }

private:
  struct Kernel {
    std::optional<SecondOpinion> secondOpinion;
    /// The divergence that needs no judging.
    double tolerance = 0;
    /// Whether a launch could not be judged whole, so that more of them are not worth many steps.
    bool isTooLarge = false;
    unsigned judgedLaunches = 0;
  };

  JudgedLaunch judge(const HeldLaunch& launch, const KernelSource& source, const Choices& choices,
                     bool isSuspect = false);
  LaunchAssessment assess(Recording& recording, Kernel& kernel, bool isSuspect);
  static bool endsInTime(Kernel& kernel, llvm::function_ref<void()> work);
  double secondsFor(bool isSuspect) const;
  double secondsLeft() const;

  Workers& workers_;
  const Choices choices_;
  const Stopwatch clock_;
  bool needsCases_ = false;
  std::uint64_t stepsSpent_ = 0;
  /// On earlier launches, and on the present one.
  double secondsSpent_ = 0;
  Stopwatch lookClock_;
  std::map<const KernelSource*, Kernel> kernels_;
  /// By the fingerprints of their launches.
  std::map<std::string, LaunchAssessment> assessments_;
  std::shared_ptr<Recording> last_;
};

} // namespace cureduce::capture
