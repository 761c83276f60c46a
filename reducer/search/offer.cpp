#include "reducer/search/offer.h"

#include "reducer/search/joint_proposal.h"

namespace cureduce {

Parse::Parse(const Offer& offer, JudgedCase judged, std::uint64_t tokens)
    : judged(std::move(judged)), tokens(tokens), offer_(offer), groups_(1 + offer.groups.size()) {
  for (const auto& [index, group] : llvm::enumerate(offer.groups))
    if (tokens > group.mostTokens)
      groups_[1 + index].emplace();
}

const std::vector<TransformId>& Parse::transformsIn(std::size_t group) const {
  return group == 0 ? offer_.bigSteps : offer_.groups[group - 1].transforms;
}

void Parse::ask(std::size_t group, bool withOthers) {
  asked_ = {group};
  for (std::size_t other = 1; withOthers && other < groups_.size(); ++other)
    if (other != group && !groups_[other])
      asked_.push_back(other);
}

ProposalQuery Parse::query(bool observed) const {
  std::vector<TransformId> transforms;
  for (const std::size_t group : asked_)
    llvm::append_range(transforms, transformsIn(group));
  return Proposer::queryFor(judged.kernelCase, judged.assessment, std::move(transforms), observed);
}

void Parse::receive(std::vector<Proposal> proposals, EditStats& stats) {
  hasAnswered_ = true;
  gotNoAnswer = false;
  // Like edits on one line are told apart by their order.
  std::unordered_map<std::uint64_t, unsigned> seen;
  for (Proposal& proposal : proposals)
    proposal.identity += seen[proposal.identity]++;
  for (const std::size_t group : std::exchange(asked_, {})) {
    const auto mayShrink = [&](const Proposal& proposal) {
      return offer_.keepsValues
                 ? proposal.gain > 0
                 : group == 0 || proposal.gain >= 0 || !changesOnlySource(proposal.edit);
    };
    std::vector<Proposal>& own = groups_[group].emplace();
    for (Proposal& proposal : proposals)
      if (llvm::is_contained(transformsIn(group), proposal.transform) && mayShrink(proposal)) {
        stats.meet(proposal);
        own.push_back(std::move(proposal));
      }
    if (group != 0)
      continue;
    std::erase_if(own, [&](const Proposal& proposal) { return stats.isPutOff(proposal); });
    if (std::optional<Proposal> joint = jointProposalOf(own, stats))
      own.insert(own.begin(), std::move(*joint));
  }
}

} // namespace cureduce
