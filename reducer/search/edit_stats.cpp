#include "reducer/search/edit_stats.h"

#include "transforms/transform.h"

#include <cmath>

namespace cureduce {
namespace {

constexpr double chanceOfHoldingAgain = 0.95;
/// What a failure by itself does to the odds of an edit at that site.
constexpr double oddsAfterFailure = 0.1;
/// An edit is clearly at fault where the others of its chunk are this likely to be harmless.
constexpr double clearShare = 0.9;

double oddsOf(double chance) { return chance / (1 - chance); }

} // namespace

double EditStats::chanceOf(TransformId transform) const {
  // What the transform says of itself weighs as much as this many tries.
  constexpr double priorTries = 6;
  const double chance = transforms::allTransforms().at(transform).chance;
  const auto found = tallies_.find(transform);
  const Tally seen = found == tallies_.end() ? Tally{} : found->second;
  return (priorTries * chance + seen.kept) / (priorTries + seen.kept + seen.refused);
}

EditStats::Record EditStats::recordOf(const Proposal& proposal) const {
  if (const auto own = edits_.find(proposal.identity); own != edits_.end())
    return own->second;
  const auto site = sites_.find(proposal.site);
  return site == sites_.end() ? Record{} : site->second;
}

double EditStats::chanceOf(const Proposal& proposal) const {
  const Record record = recordOf(proposal);
  const double odds = oddsOf(chanceOf(proposal.transform)) * record.evidence;
  const double chance = std::clamp(odds / (1 + odds), 1e-6, 0.999);
  return record.held ? std::max(chance, chanceOfHoldingAgain) : chance;
}

bool EditStats::hasHeld(const Proposal& proposal) const { return recordOf(proposal).held; }

bool EditStats::isPutOff(const Proposal& proposal) const {
  return recordOf(proposal).putOffIn == attempt_;
}

void EditStats::meet(const Proposal& proposal) {
  edits_.try_emplace(proposal.identity, recordOf(proposal));
}

void EditStats::succeeded(const Edits& edits) {
  for (const Proposal* proposal : edits)
    if (!std::exchange(edits_[proposal->identity], {.held = true}).held)
      tallies_[proposal->transform].kept += 1;
}

void EditStats::failed(const Edits& edits) {
  std::vector<double> chances;
  double allHarmless = 1;
  double risks = 0;
  for (const Proposal* proposal : edits) {
    allHarmless *= chances.emplace_back(chanceOf(*proposal));
    risks += 1 - chances.back();
  }
  for (const auto [proposal, chance] : llvm::zip_equal(edits, chances)) {
    // Were this edit harmless, the chunk would fail only through one of the others.
    const double throughOthers = 1 - allHarmless / chance;
    const double odds = oddsOf(chance) * throughOthers;
    if (edits.size() == 1 || (odds < oddsOf(1 - clearShare) && throughOthers < 1 - clearShare))
      putOff(*proposal);
    else
      edits_[proposal->identity] = {odds / oddsOf(chanceOf(proposal->transform))};
  }
  // An edit that was under suspicion already says little about its transform.
  for (const auto [proposal, chance] : llvm::zip_equal(edits, chances))
    tallies_[proposal->transform].refused += (1 - chance) / risks * std::sqrt(chance);
}

void EditStats::fade() {
  for (auto& [transform, tally] : tallies_)
    tally = {tally.kept / 2, tally.refused / 2};
}

void EditStats::putOff(const Proposal& proposal) {
  Record& site = sites_[proposal.site];
  site = {site.evidence * oddsAfterFailure, false, attempt_};
  edits_[proposal.identity] = site;
}

} // namespace cureduce
