// What the search has learned so far: how often each transform succeeds, and which edits failed.
#pragma once

#include "workers/proposal.h"

#include <unordered_map>
#include <unordered_set>

namespace cureduce {

class TransformStats {
public:
  /// The chance that an untried edit of this transform is kept.
  double chanceOf(TransformId transform) const;
  void countKept(TransformId transform) { tallies_[transform].kept += 1; }
  /// A chunk's failure is shared out among its edits.
  void countRefused(TransformId transform, double share) { tallies_[transform].refused += share; }
  /// Rates fall as a case shrinks, so older passes count for less.
  void fade(TransformId transform);

  /// Notes that this edit failed by itself.
  void putOff(const Proposal& proposal);
  unsigned failuresAt(const Proposal& proposal) const;
  /// An edit at a place where one like it has failed is put off until `allowRetries`.
  bool isPutOff(const Proposal& proposal) const { return recentSites_.contains(proposal.site); }
  /// It may work now that the rest has changed.
  void allowRetries() { recentSites_.clear(); }

private:
  struct Tally {
    double kept = 0;
    double refused = 0;
  };

  std::unordered_map<TransformId, Tally> tallies_;
  std::unordered_map<std::uint64_t, unsigned> failedSites_;
  std::unordered_set<std::uint64_t> recentSites_;
};

} // namespace cureduce
