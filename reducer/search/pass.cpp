#include "reducer/search/pass.h"

#include "transforms/transform.h"

namespace cureduce {

Pass::~Pass() {
  for (const auto& [job, chance] : chances_)
    context_.pool.abandon(job);
}

void Pass::receive(CandidatePool::Result result) {
  chances_.erase(result.job);
  settle(result.job, std::move(result.judged));
}

double Pass::chanceOfNothing() const {
  double nothing = success_ ? 0 : 1;
  for (const auto& [job, chance] : chances_)
    nothing *= 1 - chance;
  return nothing;
}

Lineage Pass::lineageOf(TransformId transform, std::size_t edits) const {
  return {context_.currentStep(), std::string(transforms::allTransforms().at(transform).name),
          static_cast<std::uint32_t>(edits)};
}

JobId Pass::submit(Case candidate, const Lineage& lineage, double chance, const JudgedCase& toBeat,
                   Growth growth) {
  // Room for an edit that lengthens a loop, but little time for one that never ends.
  CandidateLimits limits{4 * toBeat.assessment.steps + 200'000};
  if (growth == Growth::Forbidden)
    limits.smallerThan = toBeat.assessment.size;
  if (context_.pool.isWide())
    limits.signature = toBeat.assessment.signature;
  const JobId job = context_.pool.submit(std::move(candidate), lineage, limits);
  chances_[job] = chance;
  return job;
}

void Pass::abandon(JobId job) {
  chances_.erase(job);
  context_.pool.abandon(job);
}

} // namespace cureduce
