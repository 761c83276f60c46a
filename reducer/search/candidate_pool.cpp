#include "reducer/search/candidate_pool.h"

#include "support/stopwatch.h"
#include "workers/case_identity.h"

#include <llvm/ADT/ScopeExit.h>

namespace cureduce {

CandidatePool::CandidatePool(const OracleContext& context, const Goal& goal, VerdictCache& cache,
                             unsigned jobs)
    : context_(context), goal_(goal), cache_(cache), threads_(llvm::hardware_concurrency(jobs)) {}

CandidatePool::~CandidatePool() {
  for (auto& [job, running] : running_)
    running.stale.request_stop();
}

JudgedCase CandidatePool::assess(Case candidate, const Lineage& lineage,
                                 const CandidateLimits& limits) {
  const std::string identity = identityOf(candidate);
  if (std::optional<CandidateAssessment> known = cache_.find(identity))
    return {std::move(candidate), std::move(*known)};
  const Stopwatch watch;
  CandidateAssessment assessment = judge(context_, goal_, candidate, limits);
  if (assessment.verdict != CandidateVerdict::Dropped)
    cache_.record(identity, lineage, assessment, watch.seconds());
  return {std::move(candidate), std::move(assessment)};
}

JobId CandidatePool::submit(Case candidate, Lineage lineage, CandidateLimits limits) {
  const JobId job = nextJob_++;
  Running& running = running_[job];
  limits.stale = running.stale.get_token();
  running.judged =
      threads_.async([this, job, candidate = std::move(candidate), lineage = std::move(lineage),
                      limits = std::move(limits)]() mutable {
        const llvm::scope_exit announce([&] {
          const std::scoped_lock lock(mutex_);
          finished_.push_back(job);
          finishing_.notify_one();
        });
        return assess(std::move(candidate), lineage, limits);
      });
  return job;
}

void CandidatePool::abandon(JobId job) {
  // A job whose result was an exception is gone already.
  if (const auto found = running_.find(job); found != running_.end())
    found->second.stale.request_stop();
}

CandidatePool::Result CandidatePool::next() {
  std::unique_lock lock(mutex_);
  finishing_.wait(lock, [&] { return !finished_.empty(); });
  const JobId job = finished_.front();
  finished_.pop_front();
  lock.unlock();
  return {job, running_.extract(job).mapped().judged.get()};
}

} // namespace cureduce
