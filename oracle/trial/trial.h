// One case under examination: its reference run, its builds, and how each build's runs compare.
#pragma once

#include "oracle/evidence/comparison.h"
#include "oracle/trial/tools.h"

#include <set>

namespace cureduce {

/// With its kind, they tell a finding from others. A race has two, as either side may come first.
std::set<Location> placesOf(const Finding& finding);

/// One way to compile a case.
struct Build {
  Toolkit toolkit;
  Compile compile;
};

/// The build that a differential oracle holds against the case's own.
Build otherBuild(const Build& own, const Oracle& oracle);
Build debugBuild(Build build);

/// How a device went wrong.
struct Failure {
  Symptom symptom = Symptom::WrongValue;
  /// The driver's name for the fault.
  std::string fault;
  std::optional<Mismatch> mismatch;
  std::uint32_t failures = 1;
  std::uint32_t launches = 1;

  double rate() const { return static_cast<double>(failures) / launches; }
  bool sameClassAs(const Failure& other) const {
    return symptom == other.symptom && fault == other.fault;
  }
};

std::string describe(const Failure& failure);

/// A device's runs, held against what was expected.
struct RunComparison {
  std::optional<Failure> failure;
  std::optional<Mismatch> excused;
  /// What the emulator lacked; nothing is known then.
  std::optional<std::string> unsupported;

  bool passed() const { return !failure && !unsupported; }
};

class Trial {
public:
  /// Runs the reference for at most `maxSteps`, or only parses where there are none.
  Trial(Tools& tools, const Case& kernelCase, std::optional<std::uint64_t> maxSteps);

  const Case& kernelCase() const { return case_; }
  const Analysis& analysis() const { return analysis_; }
  const emulator::Outcome& reference() const { return analysis_.outcome; }

  Compilation compile(const Build& build, Device device) const;
  std::vector<Tally> run(const Module& module, Device device, std::uint32_t runs = 1) const;
  RunComparison contrast(const std::vector<Tally>& runs) const;

  /// Runs the reference again with another thread order and other addresses. What changes is marked
  /// as no evidence, and new findings and blind spots are added. False where that run does not
  /// finish.
  bool tryAnotherOrder();
  /// From now on devices are held against this, not against the reference's buffers.
  void expect(std::vector<Blob> buffers) {
    analysis_.outcome.execution.buffers = std::move(buffers);
  }

private:
  Tools& tools_;
  const Case& case_;
  std::optional<emulator::Options> options_;
  Analysis analysis_;
};

} // namespace cureduce
