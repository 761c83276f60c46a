// Step zero reads all of a source's headers for each kernel, which takes seconds with Thrust or
// CUTLASS. So spare cores prepare the kernels that the program has not launched yet.
#pragma once

#include "workers/workers.h"

#include <deque>
#include <future>

namespace cureduce::capture {

class StepZeros {
public:
  /// At most `spareJobs` kernels are prepared ahead at a time.
  StepZeros(Workers& workers, unsigned spareJobs) : workers_(workers), spareJobs_(spareJobs) {}
  StepZeros(const StepZeros&) = delete;
  StepZeros& operator=(const StepZeros&) = delete;
  ~StepZeros();

  /// As `Workers::stepZero`.
  Case of(const fs::path& source, const Case& outline);
  /// Starts on these kernels of the source, with the outline's settings.
  void expect(const fs::path& source, Case outline, const std::vector<std::string>& symbols);

private:
  struct Entry {
    fs::path source;
    Case outline;
    /// Is computed by the first thread that asks.
    std::shared_future<Case> result;
  };

  const Entry* find(const fs::path& source, const Case& outline) const;

  Workers& workers_;
  const unsigned spareJobs_;
  std::stop_source end_;
  std::deque<Entry> entries_;
  std::jthread preparing_;
};

} // namespace cureduce::capture
