// Judges several candidates at once, each on a thread that only waits for workers.
#pragma once

#include "reducer/search/verdict_cache.h"

#include <condition_variable>
#include <deque>
#include <future>

namespace cureduce {

/// A case, and the oracle's assessment of it.
struct JudgedCase {
  Case kernelCase;
  CandidateAssessment assessment;
};

using JobId = std::uint64_t;

class CandidatePool {
public:
  struct Result {
    JobId job = 0;
    JudgedCase judged;
  };

  CandidatePool(const OracleContext& context, const Goal& goal, VerdictCache& cache,
                unsigned count);
  ~CandidatePool();

  bool hasRoom() const { return running_.size() < count_; }

  JobId submit(Case candidate, Lineage lineage, CandidateLimits limits);
  /// It ends before its next costly step. Until then it keeps its thread, and its result still
  /// comes.
  void abandon(JobId job);
  /// Waits for one result, in any order. Throws what `judge` throws.
  Result next();

private:
  struct Running {
    std::stop_source stale;
    std::future<JudgedCase> judged;
  };

  JudgedCase rule(Case candidate, const Lineage& lineage, const CandidateLimits& limits);

  const OracleContext& context_;
  const Goal& goal_;
  VerdictCache& cache_;
  const unsigned count_;
  JobId nextJob_ = 0;
  std::mutex mutex_;
  std::condition_variable finishing_;
  std::deque<JobId> finished_;
  std::map<JobId, Running> running_;
};

} // namespace cureduce
