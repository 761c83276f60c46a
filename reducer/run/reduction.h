// One run of `reduce`: from a loaded case to a confirmed result in its output folder.
#pragma once

#include "reducer/cure/cure.h"
#include "reducer/result/reproducer.h"
#include "reducer/search/verdict_cache.h"
#include "reducer/ticket/measurements.h"
#include "support/stopwatch.h"
#include "workers/loading.h"

namespace cureduce {

inline constexpr const char* cureFile = "cure.patch";

struct ReductionOptions {
  fs::path output;
  unsigned jobs = 1;
  /// For the search; measuring the original and confirming the result always finish.
  std::optional<double> timeLimit;
  bool resume = false;
  bool checked = true;
  /// Whether the run ends with the ticket, and the toolkits to compare there beside its own.
  bool ticket = true;
  std::vector<Toolkit> otherToolkits;
  /// Whether a transform that crashes ends the run. Otherwise it is switched off.
  bool strict = false;
};

struct Progress {
  Size size;
  Workload workload;
  std::string transform;
  double seconds = 0;
};

/// Each may be empty.
struct ReductionListener {
  std::function<void(const std::string&)> note;
  std::function<void(const Progress&)> progress;
  /// What is being done outside the search.
  std::function<void(std::string_view)> activity;
};

struct Reduction {
  RunId run = 0;
  fs::path output;
  Case result;
  Reproducer reproducer;
  /// Empty without a ticket.
  Measurements measurements;
  /// For the user's source, where the run kept the kernel's own fault.
  std::optional<Cure> cure;
  /// False where the time limit stopped the search.
  bool complete = false;
  Size before;
  Size after;
  /// Of PTX, before and after.
  std::optional<std::pair<std::uint64_t, std::uint64_t>> instructions;
  Workload workload;
  /// The workers' time during the search.
  Effort effort;
  /// On the caller's clock: to the final `kernel.cu`, and to the end.
  double seconds = 0;
  double secondsTotal = 0;
};

/// Throws `Negative` where the case does not show its failure, and `Interrupted` after an
/// interrupt, with the best case so far in the output folder.
Reduction reduce(Workers& workers, History& history, const LoadedCase& loaded,
                 const ReductionOptions& options, const Stopwatch& clock,
                 const ReductionListener& listener = {});

} // namespace cureduce
