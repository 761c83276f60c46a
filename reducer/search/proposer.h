// Asks the transforms for their edits, and goes on without one that crashes.
#pragma once

#include "reducer/search/candidate_pool.h"
#include "transforms/transform.h"

namespace cureduce {

class Workers;

std::vector<TransformId> transformsOf(transforms::Phase phase);

class Proposer {
public:
  /// Is told which transform crashes or hangs, and how.
  using CrashListener = std::function<void(TransformId, const std::string&)>;

  /// The transforms in `crashed` are never asked, and this adds to them.
  Proposer(Workers& workers, std::set<TransformId>& crashed, CrashListener listener)
      : workers_(workers), crashed_(crashed), listener_(std::move(listener)) {}

  /// The case is, or is much like, the one that was assessed.
  static ProposalQuery queryFor(const Case& kernelCase, const CandidateAssessment& assessment,
                                std::vector<TransformId> transforms, bool observed);

  /// One try, to be made on any thread.
  std::function<Proposals()> jobFor(ProposalQuery query) const;
  std::vector<Proposal> propose(const ProposalQuery& query);
  /// For a query about a valid case that got no answer.
  std::vector<Proposal> proposeOneByOne(ProposalQuery query);

private:
  Workers& workers_;
  std::set<TransformId>& crashed_;
  CrashListener listener_;
};

} // namespace cureduce
