// Finds one block of a large launch on the GPU, by launches in which only some blocks go to work.
#pragma once

#include "oracle/evidence/divergence.h"
#include "oracle/trial/trial.h"

namespace cureduce {

/// The first block that writes that number. `result` is what the module gives.
std::optional<std::uint64_t> blockThatWrites(const Trial& trial, const Module& module,
                                             const Divergence& place, const Execution& result);
/// The first block that faults by itself.
std::optional<std::uint64_t> blockThatFaults(const Trial& trial, const Module& module);

} // namespace cureduce
