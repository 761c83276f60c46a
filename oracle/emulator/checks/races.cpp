// Each part of an object remembers a few earlier reads and writes: the latest, one rival that
// nothing orders before the latest, and the last plain access that an atomic has followed. A new
// access is compared with those records, and ordering.cpp says whether each came before it. If one
// did not and either of the two writes, that is a race, unless both are atomic or volatile and
// their scopes reach each other. A strong write also comes before whatever follows a read of it,
// so the thread that takes the last ticket may reset the counter. Threads that store the value that
// another has just stored are accepted. As the check asks about order and not about timing, the
// race need not go wrong in this run to be found.
//
// An asynchronous operation makes its accesses at its start, as an `Agent`. They come after what
// its thread has done, and before only what follows the end of their turn in their stream.
//
// Of three or more unordered accesses, the rival is the one farthest from the latest: another block
// before another warp, before the same warp. A barrier of all threads that orders those two orders
// the rest too. Where something less has ordered them, race_runs.cpp runs the launch again, and the
// object then keeps every plain read. So what can be missed is a race with a forgotten strong
// access, and one on a path that only other inputs or another order of threads would take.

#include "oracle/emulator/checks/races.h"

#include "oracle/emulator/checks/access_records.h"
#include "oracle/emulator/checks/ordering.h"
#include "oracle/emulator/checks/race_reports.h"

namespace cureduce::emulator {
namespace {

using Kind = Access::Kind;

/// For each object. Each takes 12 bytes.
constexpr std::uint32_t maxFurtherReads = 1 << 23;

/// Checks and records one touch.
class Visit {
public:
  Visit(Machine& machine, const Touch& touch)
      : machine_(machine), touch_(touch), shadow_(touch.object.shadow),
        sharing_(*touch.object.sharing), firstThread_(machine.firstThread()),
        firstOfBlock_(machine.block->number * machine.blockThreads),
        barrier_(machine.block->clock.barrier), isShared_(touch.object.space == Space::Shared),
        hasOnlyThreads_(machine.hasOnlyThreads), event_(eventFor(machine, touch)),
        number_(numberOf(machine.events, event_)) {}

  LaneMask run() {
    if (shadow_.loans != 0)
      visit<&Visit::meetBorrowers>(shadow_.borrowers);
    if (machine_.agent && machine_.agent->usesAsyncProxy)
      visit<&Visit::crossProxies>(shadow_.writes.latest);
    if (touch_.form.nonCoherent)
      visit<&Visit::readNonCoherently>(shadow_.nonCoherentReads);
    else if (touch_.kind == Kind::Read)
      visit<&Visit::read>(shadow_.reads.latest);
    else if (touch_.kind == Kind::Atomic && machine_.options.alternative)
      updateInReverse();
    else
      visit<&Visit::write>(shadow_.writes.latest);
    if (touch_.kind != Kind::Read && (shadow_.furtherReads || !shadow_.observers.empty()))
      visit<&Visit::meetListedReads>(shadow_.writes.latest);
    return reordered_;
  }

private:
  template <void (Visit::*Step)(unsigned, std::uint64_t)>
  void visit(auto& records) {
    ensureRecords(touch_.object, records);
    forEachRecord(touch_, [&](unsigned lane, std::uint64_t index) { (this->*Step)(lane, index); });
  }

  void updateInReverse() {
    ensureRecords(touch_.object, shadow_.writes.latest);
    llvm::SmallVector<std::pair<unsigned, std::uint64_t>, warpSize> records;
    forEachRecord(touch_, [&](unsigned lane, auto index) { records.emplace_back(lane, index); });
    for (const auto& [lane, index] : llvm::reverse(records))
      write(lane, index);
  }

  static AccessRecord recordAt(const Zeroed<AccessRecord>& records, std::uint64_t index) {
    return records ? records[index] : AccessRecord{};
  }
  const AccessEvent& eventOf(AccessRecord record) const {
    return machine_.events.all[record.event];
  }
  Moment momentOf(AccessRecord record) const {
    const AccessEvent& event = eventOf(record);
    return {record.thread & ~AccessRecord::agentBit, event.time, event.phase, event.stream};
  }
  std::uint32_t authorOf(unsigned lane) const {
    return event_.stream == 0 ? firstThread_ + lane
                              : (firstThread_ + machine_.actor(lane)) | AccessRecord::agentBit;
  }
  WordPart partAt(std::uint64_t index) const {
    return {index << shadow_.shift, 1U << shadow_.shift};
  }
  bool inBlock(AccessRecord record) const {
    return record.thread - firstOfBlock_ < machine_.blockThreads;
  }
  bool inWarp(AccessRecord record) const {
    return inBlock(record) && record.thread - firstThread_ < warpSize;
  }
  unsigned distanceTo(AccessRecord record) const {
    return inWarp(record) ? 0 : inBlock(record) ? 1 : 2;
  }

  /// A block finds in its shared objects the records of the block that had them before.
  [[gnu::always_inline]] bool isBeforeBlockBarrier(AccessRecord record) const {
    return record.event == 0 ||
           (inBlock(record) ? eventOf(record).time < barrier_
                            : isShared_ && (hasOnlyThreads_ || !isOfCluster(record)));
  }
  bool isOfCluster(AccessRecord record) const {
    return machine_.isInCluster(record.thread & ~AccessRecord::agentBit);
  }
  [[gnu::always_inline]] bool isSettled(AccessRecord record, unsigned lane) const {
    if (!hasOnlyThreads_) [[unlikely]]
      return isBeforeBlockBarrier(record) || isSettledAmongAgents(record, lane);
    if (record.thread == firstThread_ + lane || isBeforeBlockBarrier(record))
      return true;
    const AccessEvent& event = eventOf(record);
    return (inBlock(record) ? event.time < event_.time : event.phase < event_.phase) &&
           isAlwaysBefore(machine_, momentOf(record), lane);
  }
  /// Neighbouring bytes mostly have the same history, and clocks are slow to read.
  [[gnu::noinline]] bool isSettledAmongAgents(AccessRecord record, unsigned lane) const {
    const WarpClock& warp = machine_.warp->clock;
    lane = machine_.actor(lane);
    if (record.thread == firstThread_ + lane)
      return true;
    auto& [known, byLane] = settled_[record.event % settled_.size()];
    if (known.event == record.event &&
        (eventOf(record).stream != 0 || known.thread == record.thread) &&
        (byLane == lane ||
         (eventOf(record).stream != 0 && !warp.lanes.empty() &&
          warp.lanes[lane].knowledge.certain == warp.lanes[byLane].knowledge.certain)))
      return true;
    if (!isAlwaysBefore(machine_, momentOf(record), lane))
      return false;
    std::tie(known, byLane) = std::pair(record, lane);
    return true;
  }
  bool isOrdered(AccessRecord record, unsigned lane) const {
    return isSettled(record, lane) ||
           precedenceOf(machine_, momentOf(record), lane) != Precedence::None;
  }

  [[gnu::always_inline]] void read(unsigned lane, std::uint64_t index) {
    const AccessRecord write = recordAt(shadow_.writes.latest, index);
    if (write.event != 0 && !(inWarp(write) && hasLane(eventOf(write).echoes, lane)))
      compareAll(shadow_.writes, lane, index);
    record(shadow_.reads, lane, index, number_);
  }

  /// A thread's access needs a proxy fence before an asynchronous one, even where it comes first.
  /// NVIDIA's own kernels do without that after a read which an `mbarrier` puts first.
  void crossProxies(unsigned lane, std::uint64_t index) {
    const auto check = [&](AccessRecord earlier) {
      const AccessEvent& event = eventOf(earlier);
      if (earlier.event == 0 || event.stream != 0 || event.isCopy || hasRaced_ ||
          !isOfCluster(earlier) || knows(machine_, &Knowledge::proxied, momentOf(earlier), lane) ||
          (event.kind == Kind::Read &&
           knows(machine_, &Knowledge::certain, momentOf(earlier), lane)))
        return;
      if (isOrdered(earlier, lane))
        race(earlier, lane, MissingOrder::Kind::ProxyFence);
    };
    check(shadow_.writes.latest[index]);
    if (touch_.kind != Kind::Read) {
      check(recordAt(shadow_.reads.latest, index));
      check(recordAt(shadow_.reads.rival, index));
    }
  }

  void readNonCoherently(unsigned lane, std::uint64_t index) {
    if (const AccessRecord write = recordAt(shadow_.writes.latest, index); write.event != 0)
      reportStaleCache(machine_, {touch_, lane, write});
    shadow_.nonCoherentReads[index] = {firstThread_ + lane, number_};
  }

  [[gnu::always_inline]] void write(unsigned lane, std::uint64_t index) {
    if (const AccessRecord read = recordAt(shadow_.nonCoherentReads, index); read.event != 0)
      reportStaleCache(machine_, {touch_, lane, read});
    const AccessRecord write = shadow_.writes.latest[index];
    if (hasLane(touch_.unchanged, lane) && event_.stream == 0 && isEcho(write, lane)) {
      record(shadow_.writes, lane, index, echoNumber(write));
      return;
    }
    if (write.event != 0)
      compareAll(shadow_.writes, lane, index);
    if (std::exchange(hasObserved_, false))
      forgetWrites(index);
    if (recordAt(shadow_.reads.latest, index).event != 0) {
      compareAll(shadow_.reads, lane, index);
      if (shadow_.hasOverflowed && !hasRaced_ && !speaksForAll(shadow_.reads.rival[index]))
        sharing_.partlyOrdered = true;
    }
    record(shadow_.writes, lane, index, number_);
  }

  /// Whatever comes after the write that is being made comes after those too.
  void forgetWrites(std::uint64_t index) {
    shadow_.writes.latest[index] = {};
    if (shadow_.writes.rival)
      shadow_.writes.rival[index] = {};
  }

  /// Whether the rival is ordered in a way that includes every access that is nearer.
  bool speaksForAll(AccessRecord rival) const {
    return isBeforeBlockBarrier(rival) || eventOf(rival).phase < event_.phase ||
           (inWarp(rival) && eventOf(rival).time < machine_.warp->clock.synchronised);
  }

  /// Whether a store of the value that is there already is one of several by different threads.
  bool isEcho(AccessRecord write, unsigned lane) const {
    const AccessEvent& event = eventOf(write);
    return event.kind == Kind::Write && event.stream == 0 &&
           ((event.echoes != 0 && inWarp(write) && event.time >= barrier_) ||
            !isOrdered(write, lane));
  }

  std::uint32_t echoNumber(AccessRecord earlier) {
    if (echoNumber_ == 0) {
      AccessEvent echo = event_;
      echo.echoes = touch_.lanes;
      if (inWarp(earlier))
        echo.echoes |= eventOf(earlier).echoes | laneBit(earlier.thread - firstThread_);
      echoNumber_ = numberOf(machine_.events, echo);
    }
    return echoNumber_;
  }

  /// Two copies may read the same bytes, or bring the same value to them.
  void meetBorrowers(unsigned lane, std::uint64_t index) {
    const auto [latest, count] = shadow_.borrowers[index];
    if (count == 0 || (touch_.kind == Kind::Read && eventOf(latest).kind == Kind::Read) ||
        (touch_.form.opcode == Opcode::CopyAsync && hasLane(touch_.unchanged, lane)))
      return;
    race(latest, lane, MissingOrder::Kind::Wait);
  }

  /// For a write. The reads of the value that it replaces are then of no more use.
  void meetListedReads(unsigned lane, std::uint64_t index) {
    const auto [word, mask] = partAt(index);
    auto& observers = shadow_.observers;
    for (auto entry = observers.lower_bound({word, 0, 0});
         entry != observers.end() && std::get<0>(entry->first) == word;)
      entry = (std::get<2>(entry->first) & mask) != 0 ? observers.erase(entry) : std::next(entry);
    if (!shadow_.furtherReads || !shadow_.furtherReads->contains(word))
      return;
    std::erase_if((*shadow_.furtherReads)[word], [&](PartialRecord& read) {
      if ((read.mask & mask) != 0)
        compare(read.record, lane, index);
      read.mask &= ~mask;
      shadow_.furtherReadCount -= read.mask == 0;
      return read.mask == 0;
    });
  }

  [[gnu::always_inline]] void compareAll(const AccessLog& log, unsigned lane, std::uint64_t index) {
    compare(log.latest[index], lane, index);
    compare(recordAt(log.rival, index), lane, index);
    if (event_.strength != Strength::Weak)
      compare(recordAt(log.plain, index), lane, index);
  }

  [[gnu::always_inline]] void compare(AccessRecord earlier, unsigned lane, std::uint64_t index) {
    if (!isSettled(earlier, lane))
      judge(earlier, lane, index);
  }

  [[gnu::noinline]] void judge(AccessRecord earlier, unsigned lane, std::uint64_t index) {
    const AccessEvent& other = eventOf(earlier);
    const bool lockstep = other.strength == Strength::Volatile &&
                          event_.strength == Strength::Volatile && inWarp(earlier);
    const bool areStrong =
        other.strength != Strength::Weak && event_.strength != Strength::Weak && !lockstep;
    if (areStrong && (inBlock(earlier) || !(other.isNarrow || event_.isNarrow)))
      return contend(other, lane, index);
    const Precedence precedence = precedenceOf(machine_, momentOf(earlier), lane);
    if (precedence == Precedence::ByModel) {
      sharing_.lockOrdered = true;
    } else if (other.strength != Strength::Weak && other.kind != Kind::Read &&
               hasSeenWrites(lane, index)) {
      sharing_.orderedByReading = hasObserved_ = true;
      sharing_.lockOrdered |= event_.kind == Kind::Read;
    } else if (precedence == Precedence::ByCustom) {
      sharing_.lockOrdered = true;
      reportMissingFence(machine_, {touch_, lane, earlier});
    } else {
      race(earlier, lane,
           other.stream != 0 ? MissingOrder::Kind::Completion
           : areStrong       ? MissingOrder::Kind::Scope
                             : MissingOrder::Kind::Barrier);
    }
  }

  /// For two accesses that are morally strong.
  void contend(const AccessEvent& other, unsigned lane, std::uint64_t index) {
    sharing_.contended = true;
    if (event_.kind == Kind::Read) {
      const auto [word, mask] = partAt(index);
      shadow_.observers.try_emplace({word, firstThread_ + lane, mask}, number_);
    } else if (other.kind != Kind::Read &&
               (other.commutes == 0 || other.commutes != event_.commutes)) {
      reordered_ |= laneBit(lane);
    }
  }

  /// Whether the lane comes after a strong read of the latest write, and so of those before it.
  bool hasSeenWrites(unsigned lane, std::uint64_t index) const {
    const AccessRecord latest = shadow_.writes.latest[index];
    if (eventOf(latest).observes && isOrdered(latest, lane))
      return true;
    const auto [word, mask] = partAt(index);
    const auto isAnyOrdered = [&](std::uint32_t first, std::uint32_t last) {
      return std::any_of(shadow_.observers.lower_bound({word, first, 0}),
                         shadow_.observers.upper_bound({word, last, UINT8_MAX}),
                         [&](const auto& entry) {
                           return (std::get<2>(entry.first) & mask) != 0 &&
                                  isOrdered({std::get<1>(entry.first), entry.second}, lane);
                         });
    };
    // The likeliest readers come first.
    return isAnyOrdered(firstThread_ + lane, firstThread_ + lane) ||
           isAnyOrdered(firstOfBlock_, UINT32_MAX) ||
           (!hasRaced_ && isAnyOrdered(0, firstOfBlock_));
  }

  void race(AccessRecord earlier, unsigned lane, MissingOrder::Kind missing) {
    if (!std::exchange(hasRaced_, true))
      reportRace(machine_, {touch_, lane, earlier}, missing);
  }

  [[gnu::always_inline]] void record(AccessLog& log, unsigned lane, std::uint64_t index,
                                     std::uint32_t number) {
    AccessRecord previous = std::exchange(log.latest[index], {authorOf(lane), number});
    // A later turn of a stream ends after the earlier ones.
    if (event_.stream != 0 && eventOf(previous).stream == event_.stream) [[unlikely]]
      return;
    if (event_.strength != Strength::Weak && previous.event != 0 &&
        eventOf(previous).strength == Strength::Weak) {
      ensureRecords(touch_.object, log.plain);
      log.plain[index] = previous;
    }
    if (isSettled(previous, lane))
      return;
    ensureRecords(touch_.object, log.rival);
    AccessRecord& rival = log.rival[index];
    if (distanceTo(previous) >= distanceTo(rival) || isSettled(rival, lane))
      std::swap(rival, previous);
    if (&log == &shadow_.reads && (!shadow_.hasOverflowed || shadow_.furtherReads))
      overflow(previous, lane, index);
  }

  [[gnu::noinline]] void overflow(AccessRecord read, unsigned lane, std::uint64_t index) {
    if (isSettled(read, lane) || eventOf(read).strength != Strength::Weak)
      return;
    shadow_.hasOverflowed = true;
    if (!shadow_.furtherReads || shadow_.furtherReadCount == maxFurtherReads)
      return;
    ++shadow_.furtherReadCount;
    const auto [word, mask] = partAt(index);
    (*shadow_.furtherReads)[word].push_back({read, mask});
  }

  Machine& machine_;
  const Touch& touch_;
  AccessShadow& shadow_;
  Sharing& sharing_;
  const std::uint32_t firstThread_;
  const std::uint32_t firstOfBlock_;
  const Time barrier_;
  const bool isShared_;
  const bool hasOnlyThreads_;
  const AccessEvent event_;
  const std::uint32_t number_;
  std::uint32_t echoNumber_ = 0;
  mutable std::array<std::pair<AccessRecord, unsigned>, 4> settled_{};
  LaneMask reordered_ = 0;
  bool hasRaced_ = false;
  /// Whether `judge` has just accepted a write because the lane has read it.
  bool hasObserved_ = false;
};

} // namespace

LaneMask checkRaces(Machine& machine, const Touch& touch) {
  refineShadow(touch);
  return Visit(machine, touch).run();
}

} // namespace cureduce::emulator
