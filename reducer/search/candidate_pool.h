// Judges several candidates at once, each on a thread that only waits for workers.
#pragma once

#include "reducer/search/verdict_cache.h"
#include "support/parallel.h"

#include <llvm/Support/ThreadPool.h>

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

  CandidatePool(const OracleContext& context, const Goal& goal, VerdictCache& cache, unsigned jobs);
  ~CandidatePool();

  bool hasRoom() const { return running_.size() < threads_.getMaxConcurrency(); }

  bool isWide() const { return threads_.getMaxConcurrency() >= manyJobs; }

  JobId submit(Case candidate, Lineage lineage, CandidateLimits limits);
  /// The job ends before its next costly step, and its result still comes.
  void abandon(JobId job);
  /// Waits for one result, in any order. Throws what `judge` throws.
  Result next();

private:
  struct Running {
    std::stop_source stale;
    std::shared_future<JudgedCase> judged;
  };

  JudgedCase assess(Case candidate, const Lineage& lineage, const CandidateLimits& limits);

  const OracleContext& context_;
  const Goal& goal_;
  VerdictCache& cache_;
  JobId nextJob_ = 0;
  std::mutex mutex_;
  std::condition_variable finishing_;
  std::deque<JobId> finished_;
  std::map<JobId, Running> running_;
  /// Last, as it waits for the jobs, which use the other members.
  llvm::StdThreadPool threads_;
};

} // namespace cureduce
