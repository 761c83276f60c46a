#include "reducer/search/transform_stats.h"

#include "transforms/transform.h"

namespace cureduce {

double TransformStats::chanceOf(TransformId transform) const {
  // What the transform says of itself weighs as much as this many tries.
  constexpr double priorTries = 6;
  const double chance = transforms::allTransforms().at(transform).chance;
  const Tally prior{priorTries * chance, priorTries * (1 - chance)};
  const auto found = tallies_.find(transform);
  const Tally seen = found == tallies_.end() ? Tally{} : found->second;
  return (prior.kept + seen.kept) / (prior.kept + prior.refused + seen.kept + seen.refused);
}

void TransformStats::fade(TransformId transform) {
  Tally& tally = tallies_[transform];
  tally.kept /= 2;
  tally.refused /= 2;
}

void TransformStats::putOff(const Proposal& proposal) {
  recentSites_.insert(proposal.site);
  ++failedSites_[proposal.site];
}

unsigned TransformStats::failuresAt(const Proposal& proposal) const {
  const auto found = failedSites_.find(proposal.site);
  return found == failedSites_.end() ? 0 : found->second;
}

} // namespace cureduce
