// The transforms that may turn a suspect into a witness.

#include "workers/workers.h"

namespace cureduce {

std::vector<Cut> Workers::cutsOfSource(const Case& kernelCase, std::uint64_t maxSteps) {
  static constexpr std::pair<std::string_view, std::string_view> changes[] = {
      {"store-values", "the values of its expressions added up in variables"},
      {"fix-order", "one order of threads written into the source"},
      {"cut-trip-count", "a loop cut to a few trips"}};
  std::vector<Cut> cuts;
  for (const auto& [name, change] : changes)
    if (Answer<std::vector<Proposal>> proposals =
            propose({kernelCase, {transformNamed(name)}, std::nullopt, true, false, maxSteps}))
      for (Proposal& proposal : *proposals)
        cuts.push_back({std::move(proposal.edit), std::string(change)});
  return cuts;
}

} // namespace cureduce
