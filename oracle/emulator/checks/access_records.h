// Makes room in an object's shadow for the records of an access, and numbers its event.
#pragma once

#include "oracle/emulator/checks/touch.h"

namespace cureduce::emulator {

/// Makes the object's records narrow enough for this access.
void refineShadow(const Touch& touch);

template <class Record>
void ensureRecords(const Object& object, Zeroed<Record>& records) {
  if (!records)
    records = Zeroed<Record>((object.size >> object.shadow.shift) + 1);
}

/// Calls `step(lane, index)` for each record that the touch covers.
[[gnu::always_inline]] inline void forEachRecord(const Touch& touch, auto step) {
  const unsigned shift = touch.object.shadow.shift;
  for (unsigned part = 0; part < touch.size >> shift; ++part)
    for (const unsigned lane : EachLane{touch.lanes})
      step(lane, (touch.offsets[lane] >> shift) + part);
}

AccessEvent eventFor(const Machine& machine, const Touch& touch);
std::uint32_t numberOf(AccessEvents& events, const AccessEvent& event);

} // namespace cureduce::emulator
