// Sorts a transform's edits between a phase that keeps only smaller cases and `Phase::Grow`.
#pragma once

#include "transforms/transform.h"

namespace cureduce::transforms {

/// Those that leave fewer tokens, in their order.
Edits onlyShrinking(const Subject& subject, Edits edits);
/// The few others that add the fewest tokens, as each costs the search a whole round.
Edits leastGrowing(const Subject& subject, Edits edits);

template <Propose* Function>
Edits shrinking(const Subject& subject) {
  return onlyShrinking(subject, Function(subject));
}

template <Propose* Function>
Edits growing(const Subject& subject) {
  return leastGrowing(subject, Function(subject));
}

} // namespace cureduce::transforms
