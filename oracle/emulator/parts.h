// Runs a long launch in parts, on all cores, and of a launch that is too long only a sample.
//
// Each part is some blocks, with memory and checkers of its own. Blocks that share no byte which
// one of them writes cannot affect each other, so their outcomes add up to that of one run. Where
// parts do share such a byte, as through atomics or in a race, the blocks run again in one part.
// The parts depend only on counts of steps, so the outcome is the same for any number of cores.
#pragma once

#include "oracle/emulator/outcome.h"

#include <functional>

namespace cureduce::emulator {

/// May be called from several threads.
using RunPart = std::function<Outcome(const Options&)>;

Outcome runInParts(const Launch& launch, const Options& options, const RunPart& run);

} // namespace cureduce::emulator
