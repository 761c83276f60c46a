// Finds the two accesses of a race, and tries first the repairs that supply what it misses.
#include "transforms/repairs/race.h"

#include "transforms/repairs/sites.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::repairs {
namespace {

using namespace clang;

/// An access in a helper may need its barrier in a caller.
std::optional<RacingAccess> racingAccessAt(const Subject& subject, Location location,
                                           std::span<const Location> callers) {
  const Syntax& syntax = subject.syntax;
  llvm::SetVector<const Stmt*> around;
  const auto addAround = [&](const Stmt* node) {
    for (; node; node = syntax.parentOf(*node))
      if (syntax.isStatement(*node) && !isa<CompoundStmt, SwitchCase>(node))
        around.insert(node);
  };
  addAround(statementAt(subject, location));
  if (around.empty())
    return std::nullopt;
  for (const Location call : callers)
    addAround(statementAt(subject, call));
  for (std::size_t index = 0; callers.empty() && index < around.size(); ++index)
    if (const FunctionDecl* function = syntax.functionOf(*around[index]))
      llvm::for_each(syntax.usesOf(*function), addAround);
  return RacingAccess{location, {around.begin(), around.end()}, around.front()};
}

void findCommonBlock(const Syntax& syntax, RacingAccess& one, RacingAccess& other) {
  for (const Stmt* statement : one.around)
    for (const Stmt* sibling : other.around)
      if (syntax.parentOf(*statement) == syntax.parentOf(*sibling)) {
        one.outermost = statement;
        other.outermost = sibling;
        return;
      }
}

std::vector<Repairs (*)(const Race&)> kindsOfRepairFor(MissingOrder::Kind missing) {
  using enum MissingOrder::Kind;
  switch (missing) {
  case Wait:
    return {addWaits, addBarriers};
  case Scope:
    return {widenScopes, addFences};
  case Release:
  case Acquire:
    return {addFences, widenScopes, addBarriers};
  case ProxyFence:
  case Completion:
    return {};
  case Barrier:
    break;
  }
  return {useAtomic, addBarriers, separateReads, widenScopes, addFences};
}

} // namespace

Repairs repairRace(const Subject& subject, const Finding& finding) {
  const std::optional<RacingAccess> later =
      racingAccessAt(subject, finding.location, finding.callers);
  const std::optional<RacingAccess> earlier =
      finding.related.empty() ? later : racingAccessAt(subject, finding.related[0].location, {});
  if (!later || !earlier)
    return {};
  Race race{subject, finding, *earlier, *later};
  findCommonBlock(subject.syntax, race.later, race.earlier);
  Repairs found;
  for (const auto kind : kindsOfRepairFor(finding.missing.kind))
    llvm::append_range(found, kind(race));
  return found;
}

} // namespace cureduce::transforms::repairs
