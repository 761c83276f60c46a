#include "oracle/evidence/cures.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce {

std::vector<Repair> RepairTrial::repairsOf(const Finding& finding) const {
  std::vector<Finding> findings{finding};
  llvm::append_range(findings, reference_.findings);
  Answer<std::vector<Repair>> proposed = context_.tools.repairsOf(faulty_, findings);
  std::vector<Repair> repairs;
  if (proposed)
    for (Repair& repair : *proposed)
      if (std::ranges::count(repairs, repair.edit, &Repair::edit) == 0)
        repairs.push_back(std::move(repair));
  return repairs;
}

std::size_t RepairTrial::affordableRuns() const {
  constexpr std::uint64_t stepsForAll = 2'000'000'000;
  return std::clamp<std::uint64_t>(stepsForAll / (reference_.steps + 1), 2, 16);
}

std::optional<std::vector<Finding>> RepairTrial::findingsLeftIn(const Case& repaired,
                                                                Match match) const {
  // A repair adds few steps, unless it leads into an endless loop or past an early end.
  const std::uint64_t steps = reference_.execution.end == End::Finished
                                  ? 4 * reference_.steps + 100'000'000
                                  : context_.maxSteps;
  Answer<Trial> trial = Trial::start(context_.tools, repaired, std::min(steps, context_.maxSteps),
                                     {.blocks = reference_.blocks});
  if (!trial || trial->reference().execution.end != End::Finished)
    return std::nullopt;
  for (const auto list : {&emulator::Outcome::findings, &emulator::Outcome::blindSpots})
    if (!newFindings(trial->reference().*list, repaired.source,
                     sitesOf(reference_.*list, faulty_.source), match)
             .empty())
      return std::nullopt;
  return std::move(trial->reference().findings);
}

std::optional<std::vector<Finding>> RepairTrial::cure(const Finding& finding,
                                                      std::span<const Edit* const> edits) const {
  const Case repaired = applyEdits(faulty_, edits);
  const std::optional<std::vector<Finding>> left = findingsLeftIn(repaired);
  if (!left)
    return std::nullopt;
  const std::vector<FindingSite> sites = sitesOf(*left, repaired.source);
  const auto isGone = [&](const Finding& each) {
    return !llvm::is_contained(sites, sitesOf({each}, faulty_.source).front());
  };
  if (!isGone(finding))
    return std::nullopt;
  std::vector<Finding> kept = reference_.findings;
  std::erase_if(kept, isGone);
  return kept;
}

} // namespace cureduce
