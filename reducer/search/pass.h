// The two ways to spend the edits of one parse.
#pragma once

#include "reducer/search/experience.h"
#include "reducer/search/lanes.h"

namespace cureduce {

/// What a pass works with.
struct Bench {
  Lanes& lanes;
  Experience& experience;
  /// The number of the best step so far.
  std::function<std::uint32_t()> currentStep;
  /// Hears of each result, kept or not.
  std::function<void(const Lineage&)> judged;
  /// Hears of each position that a pass moves to.
  std::function<void(const Position&, const Lineage&)> reached;
};

/// Tries the edits in chunks, on all lanes, and merges the successes. Returns the smallest position
/// reached, if any. It stops early once the source has halved, as a new parse is worth more then.
std::optional<Position> gatherEdits(Bench& bench, const Position& base,
                                    std::vector<Proposal> proposals);

enum class Growth { Forbidden, Allowed };

struct Success {
  Position position;
  Lineage lineage;
  Proposal proposal;
};

/// Tries the edits one by one, and returns the first in their order that is kept. It does not
/// report that to `reached`.
std::optional<Success> firstSuccess(Bench& bench, const Position& base,
                                    const std::vector<Proposal>& proposals, Growth growth);

} // namespace cureduce
