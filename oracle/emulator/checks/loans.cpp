#include "oracle/emulator/checks/loans.h"

#include "oracle/emulator/checks/access_records.h"
#include "oracle/emulator/checks/races.h"

namespace cureduce::emulator {
namespace {

/// The bytes have their value already.
Touch touchOf(const Loan& loan, LaneMask lanes) {
  return {*loan.object, *loan.form, loan.site, loan.kind, lanes, loan.offsets, loan.size, lanes};
}

} // namespace

void startLoan(Machine& machine, const Loan& loan) {
  const Touch touch = touchOf(loan, loan.lanes);
  AccessShadow& shadow = touch.object.shadow;
  refineShadow(touch);
  ensureRecords(touch.object, shadow.borrowers);
  const std::uint32_t event = numberOf(machine.events, eventFor(machine, touch));
  const std::uint32_t firstThread = machine.firstThread();
  forEachRecord(touch, [&](unsigned lane, std::uint64_t index) {
    shadow.borrowers[index] = {{firstThread + lane, event}, shadow.borrowers[index].count + 1};
  });
  shadow.loans += std::popcount(touch.lanes);
}

void endLoan(Machine& machine, const Loan& loan, LaneMask lanes) {
  const Touch touch = touchOf(loan, loan.lanes & lanes);
  AccessShadow& shadow = touch.object.shadow;
  if (touch.lanes == 0 || !touch.object.live)
    return;
  forEachRecord(touch, [&](unsigned, std::uint64_t index) { --shadow.borrowers[index].count; });
  shadow.loans -= std::popcount(touch.lanes);
  checkRaces(machine, touch);
}

} // namespace cureduce::emulator
