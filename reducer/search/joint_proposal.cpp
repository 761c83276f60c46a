#include "reducer/search/joint_proposal.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce {

std::optional<Proposal> jointProposalOf(const std::vector<Proposal>& proposals,
                                        const EditStats& stats) {
  constexpr double leastChance = 0.3;
  std::vector<const Proposal*> likely;
  std::set<TransformId> seen;
  for (const Proposal& proposal : proposals)
    if (seen.insert(proposal.transform).second && stats.chanceOf(proposal.transform) >= leastChance)
      likely.push_back(&proposal);
  if (likely.empty())
    return std::nullopt;

  Proposal joint = *likely.front();
  // Two edits of the source that both change the arguments may each need what the other drops.
  for (const Proposal* other : llvm::drop_begin(likely))
    if (const Edit& edit = other->edit;
        !edit.launch && !edit.kernel && !edit.outputs && edit.globals.empty() &&
        (joint.edit.replacements.empty() || edit.arguments.empty()) && !edit.replacements.empty() &&
        !conflict(joint.edit, edit) && !swallows(joint.edit, edit)) {
      llvm::append_range(joint.edit.replacements, edit.replacements);
      joint.edit.arguments.insert(edit.arguments.begin(), edit.arguments.end());
      joint.site ^= other->site;
      joint.identity ^= other->identity;
      // The later transform is the less promising, so a failure is held against it.
      joint.transform = other->transform;
    }
  if (joint.edit == likely.front()->edit || stats.isPutOff(joint))
    return std::nullopt;
  return joint;
}

} // namespace cureduce
