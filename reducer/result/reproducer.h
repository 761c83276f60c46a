// The last word on a result: judged once more from scratch, and written as a program of its own.
#pragma once

#include "oracle/goals/goal.h"
#include "reducer/result/repro/repro.h"

namespace cureduce {

/// What became of `repro.cu`.
enum class ReproOutcome {
  /// There is no GPU or no nvcc, the case is not trusted, or the result has no failure to show.
  NotTried,
  Fails,
  /// Built by nvcc it passes: only NVRTC has the bug.
  Passes,
  /// It did not build, or CUDA could not run it.
  Broken,
};

std::string_view nameOf(ReproOutcome outcome);

struct Reproducer {
  Assessment assessment;
  ReproOutcome outcome = ReproOutcome::NotTried;
  /// `repro.cu`, and `repro_nvrtc.cpp` where that is the one that fails.
  Files files;
  /// What these programs check.
  Expectation expectation;
};

Reproducer makeReproducer(const OracleContext& context, const Goal& goal, const Case& result);

/// Its two halves, since nvcc takes seconds. The outcome of a draft is only the one to expect.
Reproducer draftReproducer(const OracleContext& context, const Goal& goal, const Case& result);
Reproducer confirmed(Reproducer draft, const OracleContext& context, const Case& result);

} // namespace cureduce
