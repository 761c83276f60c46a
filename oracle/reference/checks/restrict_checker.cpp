#include "oracle/reference/checks/restrict_checker.h"

#include "oracle/reference/checks/instrumenter.h"

namespace cureduce::checks {
namespace {

using namespace emulator;

/// Past this many entries the log is judged early, so that its memory stays bounded.
constexpr std::size_t longestLog = 1 << 22;

} // namespace

bool RestrictChecker::wantsMarker(std::string_view name) const {
  return name == openMarker || name == closeMarker || name == accessMarker;
}

void RestrictChecker::onMarker(WarpView& warp, const Marker& marker) {
  ++now_;
  const auto site = static_cast<unsigned>(siteOf(warp, marker));
  if (marker.name == openMarker) {
    for (const unsigned lane : EachLane{warp.active()}) {
      open_[warp.firstThread() + lane].push_back(scopes_.size());
      scopes_.push_back({site, warp.thread(lane), now_});
    }
  } else if (marker.name == closeMarker) {
    for (const unsigned lane : EachLane{warp.active()})
      close(warp.firstThread() + lane, site);
  } else if (!open_.empty()) {
    log(warp, marker);
  }
  if (open_.empty() || logged_ > longestLog)
    judge(warp);
}

void RestrictChecker::close(std::uint64_t thread, unsigned pointer) {
  auto& open = open_[thread];
  const auto latest = llvm::find_if(
      llvm::reverse(open), [&](std::uint32_t scope) { return scopes_[scope].pointer == pointer; });
  if (latest != open.rend()) {
    scopes_[*latest].end = now_;
    open.erase(std::prev(latest.base()));
  }
  if (open.empty())
    open_.erase(thread);
}

void RestrictChecker::log(const WarpView& warp, const Marker& marker) {
  const auto site = static_cast<std::uint32_t>(siteOf(warp, marker));
  const RestrictPlan::Access& access = plan_.accesses[site];
  for (const unsigned lane : EachLane{warp.active()}) {
    const auto target = warp.resolve(lane, (*marker.operands[1].values)[lane]);
    if (!target)
      continue;
    Log& log = logs_[keyOf(warp, lane, *target)];
    log.isWritten = log.isWritten || access.writes;
    Entry entry{target->offset, now_, warp.firstThread() + lane,
                static_cast<std::uint32_t>((*marker.operands[2].values)[lane]), site};
    if (const auto open = open_.find(entry.thread); open != open_.end())
      for (const std::uint32_t scope : open->second)
        if (llvm::is_contained(access.basedOn, scopes_[scope].pointer)) {
          entry.scope = scope;
          log.entries.push_back(entry);
        }
    if (entry.scope == noScope)
      log.entries.push_back(entry);
    ++logged_;
  }
}

void RestrictChecker::judge(WarpView& warp) {
  for (auto& [entries, isWritten] : llvm::make_second_range(logs_)) {
    if (!isWritten)
      continue;
    std::ranges::sort(entries, {}, &Entry::offset);
    for (auto first = entries.begin(); first != entries.end();) {
      auto last = first + 1;
      for (std::uint64_t end = first->offset + first->size;
           last != entries.end() && last->offset < end; ++last)
        end = std::max(end, last->offset + last->size);
      if (last - first > 1)
        judgeNeighbours(warp, {first, last});
      first = last;
    }
  }
  logs_.clear();
  logged_ = 0;
  if (open_.empty())
    scopes_.clear();
}

/// The entries overlap, at least in a chain.
void RestrictChecker::judgeNeighbours(WarpView& warp, std::span<Entry> entries) const {
  std::ranges::sort(entries, {}, &Entry::time);
  llvm::SmallVector<Entry> writes;
  llvm::copy_if(entries, std::back_inserter(writes),
                [&](const Entry& entry) { return plan_.accesses[entry.site].writes; });
  llvm::SmallDenseSet<std::tuple<std::uint32_t, std::uint32_t, std::uint64_t>> judged;
  for (const Entry& promised : entries) {
    if (promised.scope == noScope ||
        !judged.insert({promised.scope, promised.site, promised.offset}).second)
      continue;
    const Scope& scope = scopes_[promised.scope];
    const std::span<const Entry> rivals = plan_.accesses[promised.site].writes ? entries : writes;
    for (auto other = std::ranges::lower_bound(rivals, scope.begin, {}, &Entry::time);
         other != rivals.end() && other->time < scope.end; ++other)
      if (breaksPromise(promised, *other))
        return report(warp, promised, *other);
  }
}

bool RestrictChecker::breaksPromise(const Entry& promised, const Entry& other) const {
  if (other.offset >= promised.offset + promised.size ||
      promised.offset >= other.offset + other.size)
    return false;
  const unsigned pointer = scopes_[promised.scope].pointer;
  const RestrictPlan::Access& access = plan_.accesses[other.site];
  if (other.thread == promised.thread || plan_.pointers[pointer].isOfLaunch)
    return llvm::is_contained(access.apartFrom, pointer);
  // Threads that only write one place either race, or store the same value.
  return access.writes != plan_.accesses[promised.site].writes;
}

void RestrictChecker::report(WarpView& warp, const Entry& promised, const Entry& other) const {
  const Scope& scope = scopes_[promised.scope];
  const RestrictPlan::Pointer& pointer = plan_.pointers[scope.pointer];
  const RestrictPlan::Access& first = plan_.accesses[promised.site];
  const RestrictPlan::Access& second = plan_.accesses[other.site];
  if (warp.hasReported(FindingKind::Restrict, first.location))
    return;
  const auto verb = [](const RestrictPlan::Access& access) {
    return access.writes ? "written" : "read";
  };
  const auto [block, thread] = scope.thread;
  warp.report(
      {FindingKind::Restrict,
       first.location,
       fmt::format("memory that is {} through the __restrict__ pointer `{}` is also {} {}, "
                   "in thread ({},{},{}) of block ({},{},{})",
                   verb(first), pointer.name, verb(second),
                   other.thread == promised.thread ? "in another way" : "by another thread",
                   thread.x, thread.y, thread.z, block.x, block.y, block.z),
       {{second.location, fmt::format("it is {} here", verb(second))}, pointer.declaration}});
}

} // namespace cureduce::checks
