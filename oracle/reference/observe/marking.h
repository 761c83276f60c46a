// Puts the markers that the observers listen for into the IR of a probed source.
#pragma once

#include "oracle/reference/observe/probed_source.h"

#include <set>

namespace cureduce::observation {

/// Its operands are the index of a probe, and the bits of its value.
inline constexpr std::string_view valueMarker = "value";
/// Its operand is the index of a basic block of the source's own code.
inline constexpr std::string_view reachedMarker = "reached";
/// Its operands are the size and the address of a local, which is there until the function returns.
inline constexpr std::string_view variableMarker = "variable";
/// Stands before a barrier, a fence or an atomic exchange.
inline constexpr std::string_view synchronizeMarker = "synchronize";

/// For each basic block, the offsets of its code in the original source.
using BlockOffsets = std::vector<std::set<std::uint32_t>>;

BlockOffsets insertMarkers(const Unit& unit, const ProbedSource& source);

} // namespace cureduce::observation
