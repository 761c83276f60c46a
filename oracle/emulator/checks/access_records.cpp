#include "oracle/emulator/checks/access_records.h"

#include "oracle/emulator/checks/signals.h"

namespace cureduce::emulator {
namespace {

constexpr std::size_t maxEvents = 1 << 24;

std::uint8_t commutationOf(const Form& form) {
  const bool commutes = form.strength == Strength::Atomic && form.variant != Variant::None &&
                        form.variant <= Variant::Decrement;
  // The bounds of a sum of floats hold for every order.
  if (commutes && form.type.floating())
    return form.variant == Variant::Add ? 128 + form.operation.modifiers.type().fractionBits : 0;
  const bool bySign = (form.variant == Variant::Min || form.variant == Variant::Max) &&
                      form.type.kind == ptx::ScalarType::Kind::Signed;
  return commutes ? static_cast<unsigned>(form.variant) * 8 + form.type.size() / 4 * 2 + bySign : 0;
}

/// Threads talk through volatile flags in shared memory only after a fence. With none, it is a
/// program that relies on timing.
Strength strengthOf(const Machine& machine, const Touch& touch) {
  const bool unfenced = touch.form.strength == Strength::Volatile &&
                        touch.kind == Access::Kind::Write && touch.object.space == Space::Shared &&
                        !hasLane(machine.warp->clock.fenced, firstLane(touch.lanes));
  return unfenced ? Strength::Weak : touch.form.strength;
}

bool isInUse(AccessRecord record) { return record.event != 0; }
bool isInUse(Borrowers borrowers) { return borrowers.count != 0; }

template <class Record>
void splitRecords(Zeroed<Record>& records, std::uint64_t count, unsigned times) {
  if (!records)
    return;
  Zeroed<Record> finer(count);
  for (std::uint64_t index = 0; index < count; ++index)
    if (const Record record = records[index >> times]; isInUse(record))
      finer[index] = record;
  records = std::move(finer);
}

} // namespace

void refineShadow(const Touch& touch) {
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
        &shadow.writes.plain, &shadow.reads.plain, &shadow.nonCoherentReads})
    splitRecords(*records, count, shadow.shift - shift);
  splitRecords(shadow.borrowers, count, shadow.shift - shift);
  shadow.shift = shift;
}

AccessEvent eventFor(const Machine& machine, const Touch& touch) {
  return {.site = touch.site,
          .time = machine.agent ? machine.agent->turn : machine.block->clock.now,
          .phase = machine.block->clock.phase,
          .kind = touch.kind,
          .strength = strengthOf(machine, touch),
          .isNarrow = !reachesOtherBlocks(machine, touch.form),
          .observes = touch.kind == Access::Kind::Atomic && touch.form.hasResult,
          .commutes = commutationOf(touch.form),
          .isCopy = touch.form.opcode == Opcode::CopyAsync,
          .stream = machine.agent ? machine.agent->stream : 0};
}

std::uint32_t numberOf(AccessEvents& events, const AccessEvent& event) {
  const std::uint64_t traits =
      std::uint64_t(event.kind) | std::uint64_t(event.strength) << 2 |
      std::uint64_t{event.commutes} << 4 | std::uint64_t{event.isNarrow} << 12 |
      std::uint64_t{event.observes} << 13 | std::uint64_t{event.isCopy} << 14 |
      std::uint64_t{event.stream != 0} << 15 | std::uint64_t{event.phase} << 16;
  const auto [entry, isNew] = events.numbers.try_emplace(
      {std::uint64_t{event.site} << 32 | event.time, traits << 32 | event.echoes | event.stream},
      events.all.size());
  if (isNew && events.all.size() == maxEvents)
    throw Stop{End::Unsupported, "a block that synchronises too often for the race check"};
  if (isNew)
    events.all.push_back(event);
  return entry->second;
}

} // namespace cureduce::emulator
