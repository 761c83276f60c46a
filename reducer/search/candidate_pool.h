// Judges several candidates at once, and has proposals made beside them. Each job has a thread that
// only waits for workers.
#pragma once

#include "reducer/search/verdict_cache.h"
#include "support/parallel.h"
#include "workers/proposal.h"

#include <llvm/Support/ThreadPool.h>

namespace cureduce {

/// A case, and the oracle's assessment of it.
struct JudgedCase {
  Case kernelCase;
  CandidateAssessment assessment;
};

using JobId = std::uint64_t;
using Proposals = Answer<std::vector<Proposal>>;

class CandidatePool {
public:
  struct Result {
    JobId job = 0;
    std::variant<CandidateAssessment, Proposals> answer;
  };

  CandidatePool(const OracleContext& context, const Goal& goal, VerdictCache& cache, unsigned jobs);
  ~CandidatePool();

  /// With one job, only one thing happens at a time, so the order depends only on the verdicts.
  bool hasRoom() const { return (jobs_ == 1 ? running_.size() : candidates_) < jobs_; }
  bool hasRoomForQuery() const;
  bool isWide() const { return jobs_ >= manyJobs; }

  /// The candidate is an edit of a case that is much like `near`. Unless it may grow, it must be
  /// smaller than that.
  JobId submit(Case candidate, Lineage lineage, const CandidateAssessment& near, bool mayGrow);
  JobId submit(std::function<Proposals()> query);
  /// The job ends as soon as it can, and its result still comes.
  void abandon(JobId job);
  /// Waits for one result, in any order. Throws what the job throws.
  Result next();

private:
  using Outcome = decltype(Result::answer);
  struct Running {
    std::stop_source stale;
    std::shared_future<Outcome> outcome;
    bool isCandidate = false;
  };

  JobId start(std::function<Outcome(std::stop_token)> work);
  CandidateAssessment assess(const Case& candidate, const Lineage& lineage,
                             const CandidateLimits& limits);

  const OracleContext& context_;
  const Goal& goal_;
  VerdictCache& cache_;
  const unsigned jobs_;
  unsigned candidates_ = 0;
  JobId nextJob_ = 0;
  std::mutex mutex_;
  std::condition_variable finishing_;
  std::deque<JobId> finished_;
  std::map<JobId, Running> running_;
  /// Last, as it waits for the jobs, which use the other members.
  llvm::StdThreadPool threads_;
};

} // namespace cureduce
