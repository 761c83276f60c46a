// The further runs that the race check needs, where the first run shows that they could matter.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// Adds to the outcome of a run with checks the races that only the reverse order of threads shows,
/// and says for each race which fence or scope it lacks.
void completeRaces(const Setting& setting, const SharingProfile& profile, Outcome& outcome);

} // namespace cureduce::emulator
