// Keeps the memory that asynchronous operations own.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// Until its end, any access that conflicts with the loan is a race, even one of the same thread.
void startLoan(Machine& machine, const Loan& loan);
/// For these lanes. Their access counts as made now, so other threads need a barrier after it.
void endLoan(Machine& machine, const Loan& loan, LaneMask lanes);

} // namespace cureduce::emulator
