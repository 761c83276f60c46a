// Big steps that each keep the run's values mostly hold together, and one candidate with all of
// them saves a round for each.
#pragma once

#include "reducer/search/edit_stats.h"

namespace cureduce {

/// The first edit of the first likely transform, joined with the first of each other one that edits
/// the source and fits. Nothing where none does.
std::optional<Proposal> jointProposalOf(const std::vector<Proposal>& proposals,
                                        const EditStats& stats);

} // namespace cureduce
