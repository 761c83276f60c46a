#include "oracle/reference/observers/restrict_checker.h"

#include "oracle/reference/instrument/instrumenter.h"

namespace cureduce::checks {
namespace {

using namespace emulator;

/// Past this many entries the log is judged early, so that its memory stays bounded.
constexpr std::size_t longestLog = 1 << 22;

} // namespace

void RestrictChecker::onEvent(WarpView& warp, std::string_view event, const Marker& marker) {
  ++now_;
  const auto pointer = static_cast<unsigned>(siteOf(warp, marker));
  const auto operand = [&](unsigned index, unsigned lane) {
    return (*marker.operands[index].values)[lane];
  };
  if (event == openEvent) {
    for (const unsigned lane : EachLane{warp.active()}) {
      open_[warp.firstThread() + lane].push_back(scopes_.size());
      scopes_.push_back({pointer, warp.thread(lane), now_});
      setHolder(warp, lane, operand(1, lane), pointer);
    }
  } else if (event == closeEvent) {
    for (const unsigned lane : EachLane{warp.active()}) {
      close(warp.firstThread() + lane, pointer);
      setHolder(warp, lane, operand(1, lane), std::nullopt);
    }
  } else if (event == outsideEvent) {
    for (const unsigned lane : EachLane{warp.active()})
      if (const auto target = warp.resolve(lane, operand(1, lane));
          target && target->space != Space::Local)
        setHolder(warp, lane, operand(1, lane), pointer);
  } else if (event == linkEvent) {
    for (const unsigned lane : EachLane{warp.active()})
      (*marker.answer)[lane] = fromHolder(warp, lane, pointer, operand(1, lane), operand(2, lane));
  } else {
    AccessWatcher::onEvent(warp, event, marker);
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

Provenance RestrictChecker::fromHolder(const WarpView& warp, unsigned lane, unsigned holder,
                                       std::uint64_t pointer, Provenance stored) {
  const auto open = open_.find(warp.firstThread() + lane);
  if (open == open_.end())
    return stored;
  for (const std::uint32_t index : llvm::reverse(open->second)) {
    Scope& scope = scopes_[index];
    if (scope.pointer != holder)
      continue;
    if (const std::optional<Target> target = warp.resolve(lane, pointer))
      scope.object = keyOf(warp, lane, *target);
    if (const Link* link = linkOf(stored); link != nullptr && link->scope == index)
      return stored;
    if (scope.latest == 0 || linkOf(scope.latest)->before != stored) {
      scope.latest = firstLink_ + links_.size();
      links_.push_back({index, stored});
    }
    return scope.latest;
  }
  return stored;
}

const RestrictChecker::Link* RestrictChecker::linkOf(Provenance provenance) const {
  return provenance - firstLink_ < links_.size() ? &links_[provenance - firstLink_] : nullptr;
}

RestrictChecker::Answer RestrictChecker::derives(Provenance provenance, std::uint32_t scope) const {
  const unsigned pointer = scopes_[scope].pointer;
  for (; const Link* link = linkOf(provenance); provenance = link->before)
    if (link->scope == scope ||
        (plan_.pointers[pointer].isOfLaunch && scopes_[link->scope].pointer == pointer))
      return Answer::Yes;
  return provenance == lostProvenance ? Answer::Perhaps : Answer::No;
}

void RestrictChecker::onWatched(WarpView& warp, unsigned lane, const WatchedAccess& access) {
  if (open_.empty())
    return;
  const ObjectKey key = keyOf(warp, lane, access.target);
  Log& log = logs_[key];
  log.isWritten = log.isWritten || access.writes;
  Entry entry{access.target.offset,
              now_,
              warp.firstThread() + lane,
              access.provenance,
              access.location,
              static_cast<std::uint32_t>(access.size),
              access.writes};
  if (const auto open = open_.find(entry.thread); open != open_.end() && access.provenance != 0)
    for (const std::uint32_t scope : open->second)
      if (const Answer answer = derives(access.provenance, scope);
          answer == Answer::Yes || (answer == Answer::Perhaps && scopes_[scope].object == key)) {
        entry.scope = scope;
        log.entries.push_back(entry);
      }
  if (entry.scope == noScope)
    log.entries.push_back(entry);
  ++logged_;
}

/// Entries on the two sides of a cut are not compared. That hides nothing where they lie apart, are
/// only read, or go through the same pointer.
void RestrictChecker::judgeAcrossCut(WarpView& warp, Log& log) const {
  const Summaries earlier = log.dropped;
  for (const Entry& entry : log.entries) {
    const Link* link = linkOf(entry.provenance);
    const auto pointer = link ? std::optional(scopes_[link->scope].pointer) : std::nullopt;
    for (const auto& [other, summary] : earlier) {
      const Entry& promised = entry.scope != noScope ? entry : summary.example;
      if (other != pointer && promised.scope != noScope && (entry.writes || summary.writes) &&
          entry.offset < summary.end && summary.begin < entry.offset + entry.size)
        reportDoubt(warp, promised, (&promised == &entry ? summary.example : entry).location,
                    "there are too many accesses between them to compare all");
    }
    Summary& summary = log.dropped[pointer];
    summary = {summary.example.scope != noScope ? summary.example : entry,
               std::min(summary.begin, entry.offset),
               std::max(summary.end, entry.offset + entry.size), summary.writes || entry.writes};
  }
}

void RestrictChecker::judge(WarpView& warp) {
  for (Log& log : llvm::make_second_range(logs_)) {
    std::vector<Entry>& entries = log.entries;
    if (!log.dropped.empty() || !open_.empty())
      judgeAcrossCut(warp, log);
    if (log.isWritten) {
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
    entries = std::vector<Entry>();
  }
  logged_ = 0;
  if (!open_.empty())
    return;
  logs_.clear();
  scopes_.clear();
  firstLink_ += links_.size();
  links_.clear();
}

/// The entries overlap, at least in a chain.
void RestrictChecker::judgeNeighbours(WarpView& warp, std::span<Entry> entries) const {
  std::ranges::sort(entries, {}, &Entry::time);
  llvm::SmallVector<Entry> writes;
  llvm::copy_if(entries, std::back_inserter(writes),
                [](const Entry& entry) { return entry.writes; });
  llvm::SmallDenseSet<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, std::uint64_t, char>>
      judged;
  for (const Entry& promised : entries) {
    const auto [line, column] = promised.location;
    if (promised.scope == noScope ||
        !judged.insert({promised.scope, line, column, promised.offset, promised.writes}).second)
      continue;
    const Scope& scope = scopes_[promised.scope];
    const std::span<const Entry> rivals = promised.writes ? entries : writes;
    for (auto other = std::ranges::lower_bound(rivals, scope.begin, {}, &Entry::time);
         other != rivals.end() && other->time < scope.end; ++other) {
      const Answer answer = breaksPromise(promised, *other);
      if (answer == Answer::Yes && !plan_.pointers[scope.pointer].isOutside)
        return report(warp, promised, *other);
      if (answer != Answer::No)
        reportDoubt(warp, promised, other->location,
                    answer == Answer::Yes
                        ? "the pointer lies outside the stack, where its copies are not told apart"
                        : "an address was stored as an integer or in pieces");
    }
  }
}

RestrictChecker::Answer RestrictChecker::breaksPromise(const Entry& promised,
                                                       const Entry& other) const {
  const bool isOwn = other.thread == promised.thread;
  if (other.offset >= promised.offset + promised.size ||
      promised.offset >= other.offset + other.size ||
      (isOwn && other.time == promised.time && other.provenance == promised.provenance))
    return Answer::No;
  const Answer derived = derives(other.provenance, promised.scope);
  if (derived == Answer::Yes)
    return Answer::No;
  const bool isSure = derives(promised.provenance, promised.scope) == Answer::Yes;
  if (isOwn || plan_.pointers[scopes_[promised.scope].pointer].isOfLaunch)
    return isSure && derived == Answer::No ? Answer::Yes : Answer::Perhaps;
  // Threads that only write one place either race, store the same value, or use atomics.
  if (other.writes == promised.writes)
    return Answer::No;
  return isSure ? Answer::Yes : Answer::Perhaps;
}

void RestrictChecker::report(WarpView& warp, const Entry& promised, const Entry& other) const {
  const Scope& scope = scopes_[promised.scope];
  const RestrictPlan::Pointer& pointer = plan_.pointers[scope.pointer];
  if (warp.hasReported(FindingKind::Restrict, promised.location))
    return;
  const auto verb = [](const Entry& access) { return access.writes ? "written" : "read"; };
  const auto [block, thread] = scope.thread;
  warp.report({FindingKind::Restrict,
               promised.location,
               fmt::format("memory that is {} through the __restrict__ pointer `{}` is also {} {}, "
                           "in thread ({},{},{}) of block ({},{},{})",
                           verb(promised), pointer.name, verb(other),
                           other.thread == promised.thread ? "in another way" : "by another thread",
                           thread.x, thread.y, thread.z, block.x, block.y, block.z),
               {{other.location, fmt::format("it is {} here", verb(other))}, pointer.declaration}});
}

void RestrictChecker::reportDoubt(WarpView& warp, const Entry& promised, Location other,
                                  std::string_view cause) const {
  const RestrictPlan::Pointer& pointer = plan_.pointers[scopes_[promised.scope].pointer];
  warp.reportBlindSpot({FindingKind::Restrict,
                        promised.location,
                        fmt::format("bytes that change may be accessed both through the "
                                    "__restrict__ pointer `{}` and in another way: {}",
                                    pointer.name, cause),
                        {{other, "the other access is here"}, pointer.declaration}});
}

} // namespace cureduce::checks
