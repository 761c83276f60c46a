// Writes out the trips of a short loop, or only the first trip of a longer one.

#include "transforms/general/counted_loop.h"
#include "transforms/rewrite/statements.h"
#include "transforms/transform.h"

namespace cureduce::transforms::general {
namespace {

/// More copies than this seldom shrink back below the loop.
constexpr std::int64_t mostCopies = 8;

bool isShort(const CountedLoop& counted) { return counted.trips && *counted.trips <= mostCopies; }

} // namespace

Edits unrollLoops(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const CountedLoop& counted : countedLoopsIn(syntax)) {
    if (!isShort(counted) || !passOf(syntax, counted, 0))
      continue;
    Pieces passes;
    for (std::int64_t trip = 0; trip < *counted.trips; ++trip)
      passes = join(passes, *passOf(syntax, counted, trip));
    edits.push_back(editOf(replaceStatement(syntax, *counted.loop, std::move(passes))));
  }
  return edits;
}

Edits peelLoops(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const CountedLoop& counted : countedLoopsIn(syntax)) {
    const std::optional<Pieces> first =
        counted.first && !isShort(counted) ? passOf(syntax, counted, 0) : std::nullopt;
    if (!first)
      continue;
    const Range whole = syntax.statementRange(*counted.loop);
    const Range start = syntax.rangeOf(*counted.counter->getInit());
    edits.push_back(
        editOf(replaceStatement(syntax, *counted.loop,
                                join(*first, Range{whole.begin, start.begin}, counterOn(counted, 1),
                                     Range{start.end, whole.end}))));
  }
  return edits;
}

} // namespace cureduce::transforms::general
