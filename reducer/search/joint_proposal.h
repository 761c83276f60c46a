// Big steps that each keep the run's values mostly hold together, and one candidate with all of
// them saves a round for each.
#pragma once

#include "reducer/search/transform_stats.h"

namespace cureduce {

/// The first proposal, joined with the first of each other likely transform that changes only the
/// source and fits. Nothing where none does, or where the first changes the launch.
std::optional<Proposal> jointProposalOf(const std::vector<Proposal>& proposals,
                                        const TransformStats& stats);

} // namespace cureduce
