// What the search has learned so far, in a form that outlasts a parse: how often each transform
// succeeds, and what became of each edit.
#pragma once

#include "workers/proposal.h"

#include <unordered_map>

namespace cureduce {

/// Edits that are tried together.
using Edits = std::vector<const Proposal*>;

class EditStats {
public:
  /// The chance that an untried edit of this transform is kept.
  double chanceOf(TransformId transform) const;
  double chanceOf(const Proposal& proposal) const;
  /// Whether it was kept, though perhaps in another line of descent.
  bool hasHeld(const Proposal& proposal) const;

  /// Is told of each edit of each parse.
  void meet(const Proposal& proposal);
  void succeeded(const Edits& edits);
  /// Lowers the chance of each by Bayes' rule, and puts off one that is clearly at fault.
  void failed(const Edits& edits);
  /// Rates fall as a case shrinks, so what was seen before counts for less.
  void fade();

  /// Until `allowRetries`. That holds too for new edits at the same site.
  void putOff(const Proposal& proposal);
  bool isPutOff(const Proposal& proposal) const;
  /// An edit may work now that the rest has changed.
  void allowRetries() { ++attempt_; }

private:
  struct Tally {
    double kept = 0;
    double refused = 0;
  };
  struct Record {
    /// Multiplies the odds that its transform's tally gives it.
    double evidence = 1;
    bool held = false;
    /// The last attempt in which it was put off.
    unsigned putOffIn = 0;
  };

  Record recordOf(const Proposal& proposal) const;

  std::unordered_map<TransformId, Tally> tallies_;
  std::unordered_map<std::uint64_t, Record> edits_;
  /// What an edit starts with that is met for the first time.
  std::unordered_map<std::uint64_t, Record> sites_;
  unsigned attempt_ = 1;
};

} // namespace cureduce
