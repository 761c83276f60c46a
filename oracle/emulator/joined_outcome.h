// Adds up the outcomes of different blocks of one launch. Each must have all footprints.
#pragma once

#include "oracle/emulator/outcome.h"

namespace cureduce::emulator {

/// Whether none uses a byte that another writes.
bool areIndependent(std::span<const Outcome> parts);

/// As if independent parts had run one after another, up to the first that does not finish.
Outcome joined(std::vector<Outcome> parts);

} // namespace cureduce::emulator
