#include "reducer/search/joint_proposal.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce {

std::optional<Proposal> jointProposalOf(const std::vector<Proposal>& proposals,
                                        const TransformStats& stats) {
  constexpr double leastChance = 0.3;
  const auto isLikely = [&](const Proposal& proposal) {
    return !proposal.edit.launch && !proposal.edit.replacements.empty() &&
           stats.chanceOf(proposal.transform) >= leastChance;
  };
  if (proposals.empty() || !isLikely(proposals.front()))
    return std::nullopt;

  Proposal joint = proposals.front();
  std::set<TransformId> seen{joint.transform};
  for (const Proposal& other : proposals)
    if (seen.insert(other.transform).second && isLikely(other) && changesOnlySource(other.edit) &&
        !conflict(joint.edit, other.edit) && !swallows(joint.edit, other.edit)) {
      llvm::append_range(joint.edit.replacements, other.edit.replacements);
      joint.site ^= other.site;
      // The later transform is the less promising, so a failure is held against it.
      joint.transform = other.transform;
    }
  if (joint.edit == proposals.front().edit || stats.isPutOff(joint))
    return std::nullopt;
  return joint;
}

} // namespace cureduce
