// Each part of an object remembers a few earlier reads and writes: the latest, one rival that
// nothing orders before the latest, and the last plain access that an atomic has followed. A new
// access is compared with those records, and ordering.cpp says whether each came before it. If one
// did not and either of the two writes, that is a race, unless both are atomic or volatile and
// their scopes reach each other. Threads that store the value that another has just stored are
// accepted. As the check asks about order and not about timing, the race need not go wrong in this
// run to be found.
//
// It sees only the accesses that this run makes, so it misses a race on a path that only other
// inputs or another order of threads would take. Where three or more unordered threads touch one
// place, only two are remembered: the latest, and the one farthest from it (another block before
// another warp, before the same warp). A later access that is ordered after those two, and not
// after a forgotten one, passes.

#include "oracle/emulator/checks/races.h"

#include "oracle/emulator/checks/ordering.h"

namespace cureduce::emulator {
namespace {

using Kind = Access::Kind;

constexpr std::size_t maxEvents = 1 << 24;

std::uint8_t commutationOf(const Form& form) {
  const bool commutes = form.opcode == Opcode::Atomic && form.variant <= Variant::Decrement;
  // The bounds of a sum of floats hold for every order.
  if (commutes && form.type.floating())
    return form.variant == Variant::Add ? 128 + form.operation.modifiers.type().fractionBits : 0;
  const bool bySign = (form.variant == Variant::Min || form.variant == Variant::Max) &&
                      form.type.kind == ptx::ScalarType::Kind::Signed;
  return commutes ? static_cast<unsigned>(form.variant) * 8 + form.type.size() / 4 * 2 + bySign : 0;
}

std::string_view verbOf(Kind kind) {
  return kind == Kind::Read ? "reads" : kind == Kind::Write ? "writes" : "atomically updates";
}

/// Makes records narrow enough for this access.
void refine(const Touch& touch) {
  AccessShadow& shadow = touch.object.shadow;
  std::uint64_t ends = touch.size;
  for (const unsigned lane : EachLane{touch.lanes})
    ends |= touch.offsets[lane];
  const unsigned shift = std::countr_zero(ends);
  if (shift >= shadow.shift)
    return;
  const std::uint64_t count = (touch.object.size >> shift) + 1;
  for (Zeroed<AccessRecord>* records :
       {&shadow.writes.latest, &shadow.writes.rival, &shadow.reads.latest, &shadow.reads.rival,
        &shadow.writes.plain, &shadow.reads.plain, &shadow.nonCoherentReads}) {
    if (!*records)
      continue;
    Zeroed<AccessRecord> finer(count);
    for (std::uint64_t index = 0; index < count; ++index)
      if (const AccessRecord record = (*records)[index >> (shadow.shift - shift)];
          record.event != 0)
        finer[index] = record;
    *records = std::move(finer);
  }
  shadow.shift = shift;
}

std::uint32_t numberOf(AccessEvents& events, const AccessEvent& event) {
  const std::uint64_t traits = std::uint64_t(event.kind) | std::uint64_t(event.strength) << 2 |
                               std::uint64_t{event.commutes} << 4 |
                               std::uint64_t{event.blockScope} << 12 |
                               std::uint64_t{event.phase} << 13;
  const auto [entry, isNew] = events.numbers.try_emplace(
      {std::uint64_t{event.site} << 32 | event.time, traits << 32 | event.echoes},
      events.all.size());
  if (isNew && events.all.size() == maxEvents)
    throw Stop{End::Unsupported, "a block that synchronises too often for the race check"};
  if (isNew)
    events.all.push_back(event);
  return entry->second;
}

/// Checks and records one touch.
class Visit {
public:
  Visit(Machine& machine, const Touch& touch)
      : machine_(machine), touch_(touch), shadow_(touch.object.shadow),
        firstThread_(machine.firstThread()),
        firstOfBlock_(machine.block->number * machine.blockThreads),
        barrier_(machine.block->clock.barrier), isShared_(touch.object.space == Space::Shared),
        event_{.site = machine.site(),
               .time = machine.block->clock.now,
               .phase = machine.block->clock.phase,
               .kind = touch.kind,
               .strength = strength(),
               .blockScope = touch.form.blockScope,
               .commutes = commutationOf(touch.form)},
        number_(numberOf(machine.events, event_)) {}

  LaneMask run() {
    if (touch_.form.nonCoherent)
      forEachRecord<&Visit::readNonCoherently>(shadow_.nonCoherentReads);
    else if (touch_.kind == Kind::Read)
      forEachRecord<&Visit::read>(shadow_.reads.latest);
    else
      forEachRecord<&Visit::write>(shadow_.writes.latest);
    return reordered_;
  }

private:
  /// Threads talk through volatile flags in shared memory only after a fence. With none, it is a
  /// program that relies on timing.
  Strength strength() const {
    const bool unfenced = touch_.form.strength == Strength::Volatile &&
                          touch_.kind == Kind::Write && isShared_ &&
                          !machine_.warp->clock.hasFenced(firstLane(touch_.lanes));
    return unfenced ? Strength::Weak : touch_.form.strength;
  }

  void ensure(Zeroed<AccessRecord>& records) const {
    if (!records)
      records = Zeroed<AccessRecord>((touch_.object.size >> shadow_.shift) + 1);
  }

  template <void (Visit::*Step)(unsigned, std::uint64_t)>
  void forEachRecord(Zeroed<AccessRecord>& records) {
    ensure(records);
    const unsigned shift = shadow_.shift;
    for (unsigned part = 0; part < touch_.size >> shift; ++part)
      for (const unsigned lane : EachLane{touch_.lanes})
        (this->*Step)(lane, (touch_.offsets[lane] >> shift) + part);
  }

  static AccessRecord recordAt(const Zeroed<AccessRecord>& records, std::uint64_t index) {
    return records ? records[index] : AccessRecord{};
  }
  const AccessEvent& eventOf(AccessRecord record) const {
    return machine_.events.all[record.event];
  }
  bool isAtomic(AccessRecord record) const {
    return record.event != 0 && eventOf(record).kind == Kind::Atomic;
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

  [[gnu::always_inline]] Precedence precedenceOfRecord(AccessRecord record, unsigned lane) const {
    // A block finds in its shared objects the records of the block that had them before.
    if (record.event == 0 || record.thread == firstThread_ + lane ||
        (inBlock(record) ? eventOf(record).time < barrier_ : isShared_))
      return Precedence::Always;
    const AccessEvent& event = eventOf(record);
    if (event.time == event_.time && inBlock(record))
      return Precedence::None;
    return precedenceOf(machine_, {record.thread, event.time, event.phase}, lane);
  }

  [[gnu::always_inline]] void read(unsigned lane, std::uint64_t index) {
    const AccessRecord write = recordAt(shadow_.writes.latest, index);
    if (write.event != 0 && !(inWarp(write) && hasLane(eventOf(write).echoes, lane)))
      compareAll(shadow_.writes, lane, index);
    record(shadow_.reads, lane, index, number_);
  }

  void readNonCoherently(unsigned lane, std::uint64_t index) {
    if (const AccessRecord write = recordAt(shadow_.writes.latest, index); write.event != 0)
      report(FindingKind::ConstWrite, write, lane,
             "through the read-only cache, although {} has written it");
    shadow_.nonCoherentReads[index] = {firstThread_ + lane, number_};
  }

  [[gnu::always_inline]] void write(unsigned lane, std::uint64_t index) {
    if (const AccessRecord read = recordAt(shadow_.nonCoherentReads, index); read.event != 0)
      report(FindingKind::ConstWrite, read, lane, "which {} has read through the read-only cache");
    const AccessRecord write = shadow_.writes.latest[index];
    if (hasLane(touch_.unchanged, lane) && isEcho(write, lane)) {
      record(shadow_.writes, lane, index, echoNumber(write));
      return;
    }
    if (touch_.kind == Kind::Write && write.thread == firstThread_ + lane && isAtomic(write) &&
        isAtomic(recordAt(shadow_.writes.rival, index)))
      // The thread's own atomic has seen those before it, as when the last block resets a counter.
      shadow_.writes.rival[index] = {};
    if (write.event != 0)
      compareAll(shadow_.writes, lane, index);
    if (recordAt(shadow_.reads.latest, index).event != 0)
      compareAll(shadow_.reads, lane, index);
    record(shadow_.writes, lane, index, number_);
  }

  /// Whether a store of the value that is there already is one of several by different threads.
  bool isEcho(AccessRecord write, unsigned lane) const {
    const AccessEvent& event = eventOf(write);
    if (event.kind != Kind::Write)
      return false;
    return precedenceOfRecord(write, lane) == Precedence::None ||
           (event.echoes != 0 && inWarp(write) && event.time >= barrier_);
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

  [[gnu::always_inline]] void compareAll(const AccessLog& log, unsigned lane, std::uint64_t index) {
    compare(log.latest[index], lane);
    compare(recordAt(log.rival, index), lane);
    if (event_.strength != Strength::Weak)
      compare(recordAt(log.plain, index), lane);
  }

  [[gnu::always_inline]] void compare(AccessRecord earlier, unsigned lane) {
    if (const Precedence precedence = precedenceOfRecord(earlier, lane);
        precedence != Precedence::Always)
      judge(earlier, lane, precedence);
  }

  [[gnu::noinline]] void judge(AccessRecord earlier, unsigned lane, Precedence precedence) {
    const AccessEvent& other = eventOf(earlier);
    const bool lockstep = other.strength == Strength::Volatile &&
                          event_.strength == Strength::Volatile && inWarp(earlier);
    const bool outOfScope = (other.blockScope || event_.blockScope) && !inBlock(earlier);
    if (other.strength != Strength::Weak && event_.strength != Strength::Weak && !lockstep &&
        !outOfScope) {
      touch_.object.sharing->contended = true;
      const bool commute = other.commutes != 0 && other.commutes == event_.commutes;
      if (other.kind != Kind::Read && event_.kind != Kind::Read && !commute)
        reordered_ |= laneBit(lane);
    } else if (precedence == Precedence::ThisTime) {
      touch_.object.sharing->lockOrdered = true;
    } else {
      report(FindingKind::Race, earlier, lane, "with nothing to order it after the access by {}");
    }
  }

  [[gnu::always_inline]] void record(AccessLog& log, unsigned lane, std::uint64_t index,
                                     std::uint32_t number) {
    const AccessRecord previous = std::exchange(log.latest[index], {firstThread_ + lane, number});
    if (event_.strength != Strength::Weak && previous.event != 0 &&
        eventOf(previous).strength == Strength::Weak) {
      ensure(log.plain);
      log.plain[index] = previous;
    }
    if (precedenceOfRecord(previous, lane) == Precedence::Always)
      return;
    ensure(log.rival);
    AccessRecord& rival = log.rival[index];
    if (distanceTo(previous) >= distanceTo(rival) ||
        precedenceOfRecord(rival, lane) == Precedence::Always)
      rival = previous;
  }

  [[gnu::noinline]] void report(FindingKind kind, AccessRecord earlier, unsigned lane,
                                fmt::format_string<const std::string&> relation) {
    if (std::exchange(reported_, true) || !machine_.wants(kind))
      return;
    const std::string other = machine_.describeThread(earlier.thread);
    machine_.report(
        {kind,
         machine_.location(),
         fmt::format("{} {} offset {} of {}, {}", machine_.describe(lane), verbOf(touch_.kind),
                     touch_.offsets[lane], touch_.object.name, fmt::format(relation, other)),
         {{machine_.code.sites[eventOf(earlier).site],
           fmt::format("{} {} it here", other, verbOf(eventOf(earlier).kind))}}});
  }

  Machine& machine_;
  const Touch& touch_;
  AccessShadow& shadow_;
  const std::uint32_t firstThread_;
  const std::uint32_t firstOfBlock_;
  const Time barrier_;
  const bool isShared_;
  const AccessEvent event_;
  const std::uint32_t number_;
  std::uint32_t echoNumber_ = 0;
  LaneMask reordered_ = 0;
  bool reported_ = false;
};

} // namespace

LaneMask checkRaces(Machine& machine, const Touch& touch) {
  refine(touch);
  return Visit(machine, touch).run();
}

} // namespace cureduce::emulator
