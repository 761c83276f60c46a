// The last few runs of the reference that took long. Capture, the verdict, the search and the
// ticket all start from the same case.
#pragma once

#include "workers/protocol.h"

#include <deque>
#include <mutex>

namespace cureduce {

/// Safe from any thread.
class RecentAnalyses {
public:
  /// Calls `analyse` unless the answer is known.
  Answer<Analysis> get(const AnalyseRequest& request,
                       const std::function<Answer<Analysis>()>& analyse);

private:
  struct Entry {
    /// Without what the reference ignores, and with no limit on steps.
    Case kernelCase;
    emulator::Options options;
    Analysis analysis;
  };

  std::mutex mutex_;
  std::deque<Entry> entries_;
};

} // namespace cureduce
