#include "reducer/search/experience.h"

namespace cureduce {

double Experience::chanceOf(TransformId transform) const {
  constexpr Tally prior{2, 1};
  const auto found = tallies_.find(transform);
  const Tally seen = found == tallies_.end() ? Tally{} : found->second;
  return (prior.kept + seen.kept) / (prior.kept + prior.refused + seen.kept + seen.refused);
}

void Experience::fade(TransformId transform) {
  Tally& tally = tallies_[transform];
  tally.kept /= 2;
  tally.refused /= 2;
}

void Experience::remember(const Proposal& proposal) {
  failed_.insert(proposal.fingerprint);
  ++failedSites_[proposal.site];
}

unsigned Experience::failuresAt(const Proposal& proposal) const {
  const auto found = failedSites_.find(proposal.site);
  return found == failedSites_.end() ? 0 : found->second;
}

} // namespace cureduce
