#include "reducer/search/proposer.h"

#include "workers/workers.h"

namespace cureduce {

std::vector<TransformId> transformsOf(transforms::Phase phase) {
  std::vector<TransformId> ids;
  for (const auto& [id, transform] : llvm::enumerate(transforms::allTransforms()))
    if (transform.phase == phase)
      ids.push_back(id);
  return ids;
}

ProposalQuery Proposer::queryFor(const Case& kernelCase, const CandidateAssessment& assessment,
                                 std::vector<TransformId> transforms, bool observed) {
  return {kernelCase, std::move(transforms),         assessment.wrongElement,
          observed,   assessment.size.findings != 0, stepsForEditOf(assessment)};
}

std::function<Proposals()> Proposer::jobFor(ProposalQuery query) const {
  std::erase_if(query.transforms, [&](TransformId id) { return crashed_.contains(id); });
  return [&workers = workers_, query = std::move(query)] { return workers.propose(query); };
}

std::vector<Proposal> Proposer::propose(const ProposalQuery& query) {
  Proposals proposals = jobFor(query)();
  return proposals ? std::move(*proposals) : proposeOneByOne(query);
}

std::vector<Proposal> Proposer::proposeOneByOne(ProposalQuery query) {
  const std::vector<TransformId> transforms = std::exchange(query.transforms, {});
  std::vector<Proposal> proposals;
  if (!workers_.propose(query)) {
    // No transform is at fault, but the parse or the run that observes the case.
    query.transforms = transforms;
    return std::exchange(query.observed, false) ? propose(query) : proposals;
  }
  for (const TransformId id : transforms) {
    query.transforms = {id};
    const auto ask = jobFor(query);
    // A worker can also be killed from outside, so a crash counts only if it repeats.
    Proposals own = ask();
    if (!own)
      own = ask();
    if (own)
      llvm::append_range(proposals, *own);
    else if (crashed_.insert(id).second)
      listener_(id, own.why().message);
  }
  return proposals;
}

} // namespace cureduce
