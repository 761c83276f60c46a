// Runs the blocks of a launch: one after another, unless they wait for each other.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// Throws `Stop` where the launch does not finish.
void runLaunch(Machine& machine);

} // namespace cureduce::emulator
