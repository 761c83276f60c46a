#include "capture/step_zeros.h"

#include "support/error.h"
#include "support/parallel.h"
#include "workers/deadline.h"

namespace cureduce::capture {

StepZeros::~StepZeros() { end_.request_stop(); }

const StepZeros::Entry* StepZeros::find(const fs::path& source, const Case& outline) const {
  const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return entry.source == source && entry.outline == outline;
  });
  return found != entries_.end() ? &*found : nullptr;
}

Case StepZeros::of(const fs::path& source, const Case& outline) {
  if (const Entry* entry = find(source, outline))
    try {
      return entry->result.get();
    } catch (const Error& error) {
      // A launch that runs out of time stops all workers.
      if (error.status() != ExitStatus::Interrupted || interruptRequested())
        throw;
    }
  return workers_.stepZero(source, outline);
}

void StepZeros::expect(const fs::path& source, Case outline,
                       const std::vector<std::string>& symbols) {
  // Of a library's many instances, a program launches few.
  constexpr std::size_t mostKernels = 100;
  if (spareJobs_ == 0 || symbols.size() > mostKernels)
    return;
  std::vector<std::function<void()>> tasks;
  for (const std::string& symbol : symbols) {
    outline.kernel = symbol;
    if (find(source, outline) != nullptr)
      continue;
    const auto prepare = [this, source, outline] {
      return workers_.stepZero(source, outline, {}, end_.get_token());
    };
    entries_.push_back({source, outline, std::async(std::launch::deferred, prepare)});
    tasks.emplace_back([this, result = entries_.back().result] {
      if (!end_.stop_requested())
        result.wait();
    });
  }
  if (!tasks.empty())
    preparing_ = std::jthread([this, tasks, earlier = std::move(preparing_)]() mutable {
      earlier = {};
      runInParallel(tasks, spareJobs_);
    });
}

} // namespace cureduce::capture
