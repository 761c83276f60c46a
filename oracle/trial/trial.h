// One case with its reference run, and the means to build it and to run the builds.
#pragma once

#include "oracle/trial/tools.h"

namespace cureduce {

/// One way to compile a case.
struct Build {
  Toolkit toolkit;
  Compile compile;
};

/// The build that a differential oracle holds against the case's own.
Build otherBuild(const Build& own, const Oracle& oracle);
/// The same build by nvcc, where the case leaves the compiler open and the toolkit has one. It is
/// asked when NVRTC shows no failure.
std::optional<Build> nvccFallback(Build build);

/// Throws `Lacking` where the compiler was killed from outside, which is no crash of its own.
void requireNotKilled(const Compilation& compilation);

class Trial {
public:
  /// Runs the reference for at most `maxSteps`, or only parses where there are none.
  static Answer<Trial> start(Tools& tools, const Case& kernelCase,
                             std::optional<std::uint64_t> maxSteps, const Sampling& sampling = {});
  /// The same, for a caller that cannot go on without it.
  Trial(Tools& tools, const Case& kernelCase, std::optional<std::uint64_t> maxSteps,
        const Sampling& sampling = {})
      : Trial(start(tools, kernelCase, maxSteps, sampling).orFail()) {}

  Tools& tools() const { return tools_; }
  const Case& kernelCase() const { return case_; }
  const Analysis& analysis() const { return analysis_; }
  const emulator::Outcome& reference() const { return analysis_.outcome; }
  emulator::Outcome& reference() { return analysis_.outcome; }

  /// Whether the reference has run only some blocks. A run of a device then shows only what those
  /// write, and a difference is no evidence: a block that was left out may race with them.
  bool isPartial() const { return !reference().blocks.empty(); }
  /// Of a partial trial: what other blocks have written or printed gives way to the reference's.
  Execution onlyOwnWritesIn(Execution execution) const;
  /// From now on, runs show only those bytes of large buffers that the reference writes. That is
  /// quicker, and can only hide a failure.
  void watchOnlyWrites() { watchesWrites_ = true; }
  /// For a search, in which a false hang costs only a candidate. The usual time allows for other
  /// users of the GPU.
  void timeHangsBriefly() { secondsToHang_ = 0.02; }

  /// From now on, a compile may throw `Unwanted` once the token says stop.
  void compileUntil(std::stop_token stale) { stale_ = std::move(stale); }

  /// For the GPU, ptxas runs too.
  Compilation compile(const Build& build, Device device) const;
  Runs run(const Module& module, Device device, std::uint32_t runs = 1) const;
  /// On the GPU, with all of the output.
  Runs runWhole(const Module& module) const;
  /// Generous for right code.
  double secondsOnGpu() const;
  /// The reference again, with another order of threads and other addresses.
  Answer<Analysis> analyseInAnotherOrder() const;
  /// The reference again, with the order of threads and each rounding drawn from a seed that is not
  /// 0. Only its outputs and steps are of use.
  Answer<Analysis> analyseAtRandom(std::uint64_t seed) const;

private:
  Trial(Tools& tools, const Case& kernelCase, std::optional<emulator::Options> options,
        Analysis analysis)
      : tools_(tools), case_(kernelCase), options_(std::move(options)),
        analysis_(std::move(analysis)) {}

  Tools& tools_;
  const Case& case_;
  std::optional<emulator::Options> options_;
  Analysis analysis_;
  bool watchesWrites_ = false;
  double secondsToHang_ = 2;
  std::stop_token stale_;
};

} // namespace cureduce
