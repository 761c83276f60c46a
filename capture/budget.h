// What a program's launches may cost. Steps come first, so that a short program is judged alike on
// every machine. After them comes time, as nothing tells ahead what a comparison on the GPU takes.
#pragma once

#include "oracle/trial/tools.h"
#include "support/stopwatch.h"

namespace cureduce::capture {

class Budget {
public:
  explicit Budget(std::uint64_t steps) : steps_(steps) {}

  bool hasSteps() const { return stepsSpent_ <= steps_; }

  void spendSteps(std::uint64_t steps) { stepsSpent_ += steps; }
  /// The least launch takes as long to record as so many steps take. Each byte counts as one more.
  void spendOnLaunch() { spendSteps(1'000'000); }

  /// A share of the program's time keeps coming, so that late launches are looked at too.
  double secondsLeft() const {
    constexpr double usualSeconds = 20;
    constexpr double shareOfTime = 0.1;
    return usualSeconds * std::max(1.0, double(steps_) / usualStepsToSample) +
           shareOfTime * clock_.seconds() - secondsSpent_;
  }

  void spendSeconds(double seconds) { secondsSpent_ += seconds; }

private:
  const std::uint64_t steps_;
  const Stopwatch clock_;
  std::uint64_t stepsSpent_ = 0;
  double secondsSpent_ = 0;
};

} // namespace cureduce::capture
