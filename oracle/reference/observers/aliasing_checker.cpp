#include "oracle/reference/observers/aliasing_checker.h"

#include "oracle/reference/instrument/instrumenter.h"

namespace cureduce::checks {
namespace {

using namespace emulator;

/// What the shadow holds for a byte. From `FirstSite` on, it tells an access of the plan.
enum LastWrite : Shadow::Cell { Unwritten, Untyped, FirstSite };

bool conflict(ScalarKind one, ScalarKind other) {
  return one != other && one != ScalarKind::Any && other != ScalarKind::Any;
}

Finding againstDeclaration(const AliasingPlan::Access& access, const AliasingPlan::Object& object,
                           ScalarKind declared) {
  return {FindingKind::Aliasing,
          access.location,
          fmt::format("{} in `{}` is {} as {}", wordsFor(declared), object.name,
                      access.writes ? "written" : "read", wordsFor(access.kind)),
          {object.declaration}};
}

std::optional<Finding> againstWrite(const AliasingPlan::Access& read,
                                    const AliasingPlan::Access& write) {
  if (!conflict(read.kind, write.kind))
    return std::nullopt;
  return Finding{FindingKind::Aliasing,
                 read.location,
                 fmt::format("what was written as {} is read as {}", wordsFor(write.kind),
                             wordsFor(read.kind)),
                 {{write.location, "it is written here"}}};
}

} // namespace

Observer::Interests AliasingChecker::interests() const {
  return {.accesses = true, .localAccesses = plan_.hasLocals};
}

bool AliasingChecker::wantsMarker(std::string_view name) const {
  return name == declareMarker || name == forgetMarker || name == accessMarker;
}

void AliasingChecker::onMarker(WarpView& warp, const Marker& marker) {
  const std::size_t site = siteOf(warp, marker);
  const bool isAccess = marker.name == accessMarker;
  if (isAccess && warp.hasReported(FindingKind::Aliasing, plan_.accesses[site].location))
    return;
  for (const unsigned lane : EachLane{warp.active()}) {
    const auto target = warp.resolve(lane, (*marker.operands[1].values)[lane]);
    // The address of a local whose scope has ended leads nowhere.
    if (!target && marker.name == forgetMarker)
      std::erase_if(declared_[keyOf(warp, lane, {.space = Space::Local})],
                    [&](const auto& entry) { return entry.second == &plan_.objects[site]; });
    if (!target)
      continue;
    if (isAccess)
      check(warp, lane, *target, site);
    else if (marker.name == declareMarker)
      declared_[keyOf(warp, lane, *target)][target->offset] = &plan_.objects[site];
    else
      declared_[keyOf(warp, lane, *target)].erase(target->offset);
  }
}

void AliasingChecker::onAccess(WarpView& warp, const Access& access) {
  if (access.kind == Access::Kind::Read)
    return;
  for (const unsigned lane : EachLane{access.lanes}) {
    const Target& target = access.targets[lane];
    std::ranges::fill(writes_.at(keyOf(warp, lane, target), target.offset, access.size), Untyped);
  }
}

void AliasingChecker::onBlockEnd(std::uint64_t blockNumber) {
  forgetBlock(declared_, blockNumber);
  writes_.forgetBlock(blockNumber);
}

AliasingChecker::Declared AliasingChecker::declaredAt(const ObjectKey& key,
                                                      std::uint64_t offset) const {
  const auto objects = declared_.find(key);
  if (objects == declared_.end())
    return {};
  const auto next = objects->second.upper_bound(offset);
  if (next == objects->second.begin())
    return {};
  const auto [start, object] = *std::prev(next);
  if (object->size != 0 && offset - start >= object->size)
    return {};
  return {object, object->layout.at(offset - start)};
}

void AliasingChecker::check(WarpView& warp, unsigned lane, const Target& target, std::size_t site) {
  const AliasingPlan::Access& access = plan_.accesses[site];
  const ObjectKey key = keyOf(warp, lane, target);
  const auto [object, declared] = declaredAt(key, target.offset);
  const std::span<Shadow::Cell> cells = writes_.at(key, target.offset, access.size);
  const bool isFixed = declared != ScalarKind::Any && object->size != 0;
  if (isFixed || (!access.writes && cells.front() == Unwritten)) {
    if (conflict(declared, access.kind))
      reportIn(warp, lane, againstDeclaration(access, *object, declared));
  } else if (access.writes) {
    std::ranges::fill(cells, FirstSite + site);
  } else {
    for (const Shadow::Cell cell : cells)
      if (cell >= FirstSite)
        if (auto finding = againstWrite(access, plan_.accesses[cell - FirstSite]))
          return reportIn(warp, lane, std::move(*finding));
  }
}

} // namespace cureduce::checks
