// Shrinks a case until none of the edits on offer is kept.
#pragma once

#include "reducer/search/offer.h"

namespace cureduce {

/// What a descent works with.
struct DescentContext {
  CandidatePool& pool;
  Proposer& proposer;
  EditStats& stats;
  /// The transforms get the reference's observations of a case that takes fewer steps.
  std::uint64_t stepsToObserve = 0;
  /// Of a candidate with so many edits, which is named after this transform.
  std::function<Lineage(TransformId, std::size_t)> lineageOf;
  /// Is told of each result, kept or not.
  std::function<void(const Lineage&)> judged;
  /// Is told of each kept case that is smaller than those before it.
  std::function<void(const JudgedCase&, const Lineage&)> reached;
};

JudgedCase descend(DescentContext& context, const Offer& offer, JudgedCase start);

} // namespace cureduce
