// Runs the transforms on a case, inside a worker.
#pragma once

#include "frontend/frontend.h"
#include "kernel/edit/repair.h"
#include "workers/proposal.h"

namespace cureduce {

/// Keeps the parse and the observations of the last case, since each phase asks about it again.
class Proposer {
public:
  explicit Proposer(Frontend& frontend);
  ~Proposer();

  std::vector<Proposal> propose(const ProposalQuery& query);

private:
  struct ParsedCase;

  Frontend& frontend_;
  std::unique_ptr<ParsedCase> parsed_;
};

/// For the first of the findings.
std::vector<Repair> proposeRepairs(Frontend& frontend, const Case& kernelCase,
                                   const std::vector<Finding>& findings);

} // namespace cureduce
