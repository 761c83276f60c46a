#include "reducer/search/candidate_pool.h"

#include "support/stopwatch.h"
#include "workers/case_identity.h"

#include <llvm/ADT/ScopeExit.h>

namespace cureduce {
namespace {

constexpr unsigned mostQueries = 3;

} // namespace

CandidatePool::CandidatePool(const OracleContext& context, const Goal& goal, VerdictCache& cache,
                             unsigned jobs)
    : context_(context), goal_(goal), cache_(cache), jobs_(jobs),
      threads_(llvm::hardware_concurrency(jobs + mostQueries)) {}

CandidatePool::~CandidatePool() {
  for (auto& [job, running] : running_)
    running.stale.request_stop();
}

bool CandidatePool::hasRoomForQuery() const {
  return jobs_ == 1 ? hasRoom() : running_.size() - candidates_ < (isWide() ? mostQueries : 1);
}

CandidateAssessment CandidatePool::assess(const Case& candidate, const Lineage& lineage,
                                          const CandidateLimits& limits) {
  const std::string identity = identityOf(candidate);
  if (std::optional<CandidateAssessment> known = cache_.find(identity))
    return std::move(*known);
  const Stopwatch watch;
  CandidateAssessment assessment = judge(context_, goal_, candidate, limits);
  if (assessment.verdict != CandidateVerdict::Dropped)
    cache_.record(identity, lineage, assessment, watch.seconds());
  return assessment;
}

JobId CandidatePool::start(std::function<Outcome(std::stop_token)> work) {
  const JobId job = nextJob_++;
  Running& running = running_[job];
  running.outcome =
      threads_.async([this, job, work = std::move(work), stale = running.stale.get_token()] {
        const llvm::scope_exit announce([&] {
          const std::scoped_lock lock(mutex_);
          finished_.push_back(job);
          finishing_.notify_one();
        });
        return work(stale);
      });
  return job;
}

JobId CandidatePool::submit(Case candidate, Lineage lineage, const CandidateAssessment& near,
                            bool mayGrow) {
  CandidateLimits limits{stepsForEditOf(near)};
  if (!mayGrow)
    limits.smallerThan = near.size;
  if (isWide())
    limits.signature = near.signature;
  const JobId job = start([this, candidate = std::move(candidate), lineage = std::move(lineage),
                           limits = std::move(limits)](std::stop_token stale) mutable {
    limits.stale = std::move(stale);
    return assess(candidate, lineage, limits);
  });
  running_[job].isCandidate = true;
  ++candidates_;
  return job;
}

JobId CandidatePool::submit(std::function<Proposals()> query) {
  return start([query = std::move(query)](const std::stop_token&) { return query(); });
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
  const Running running = std::move(running_.extract(job).mapped());
  candidates_ -= running.isCandidate ? 1 : 0;
  return {job, running.outcome.get()};
}

} // namespace cureduce
