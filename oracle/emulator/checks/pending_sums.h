// The sums of a `wgmma` may not be touched before its wait. Until then they have their values, but
// count as unset, with a pattern of unset bits that names their group. So the pattern follows them
// through copies and through the stack, and costs other values nothing.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

void makePending(Register& sum, Time group);
/// The lanes in which it holds a pending sum.
LaneMask pendingLanesOf(const Register& value);
/// Sets the sums of these groups, in all registers and locals of the running lanes.
void releaseSums(Machine& machine, llvm::function_ref<bool(Time age)> hasEnded);
/// Reports a use of the value by the instruction, if it is a pending sum.
void checkNotPending(Machine& machine, const Instruction& user, const Register& value);

} // namespace cureduce::emulator
