// Gives a loop fewer trips, or a shorter head that counts down to zero.

#include "transforms/general/counted_loop.h"
#include "transforms/transform.h"

namespace cureduce::transforms::general {

using namespace clang;

Edits cutTripCounts(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const CountedLoop& counted : countedLoopsIn(syntax)) {
    const Range bound = syntax.rangeOf(*counted.test->getRHS());
    const bool includesBound =
        counted.test->getOpcode() == BO_LE || counted.test->getOpcode() == BO_GE;
    // One trip is the body alone. Compilers unroll by 4 and by 8, which 5 and 9 trips get past.
    for (const std::int64_t trips : {2, 5, 9}) {
      if (!counted.first || counted.trips.value_or(trips + 1) <= trips)
        continue;
      const std::string number = counterOn(counted, trips - includesBound);
      if (number.size() < bound.size())
        edits.push_back(editOf({bound, {number}}));
    }
  }
  return edits;
}

Edits countDown(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const CountedLoop& counted : countedLoopsIn(syntax)) {
    const bool runsToBound =
        counted.first == 0 && counted.step == 1 && counted.test->getOpcode() == BO_LT;
    if (!counted.trips && !runsToBound)
      continue;
    const Piece trips = counted.trips ? Piece(std::to_string(*counted.trips))
                                      : Piece(syntax.rangeOf(*counted.test->getRHS()));
    const Range head = {syntax.rangeOf(*counted.counter->getInit()).begin,
                        syntax.rangeOf(*counted.loop->getInc()).end};
    edits.push_back(
        editOf({head, join(trips, fmt::format("; {}--;", counted.counter->getName().str()))}));
  }
  return edits;
}

} // namespace cureduce::transforms::general
