// The bounds of the floats that a run leaves in an output.
#pragma once

#include "oracle/emulator/machine/object.h"

namespace cureduce::emulator {

/// Each whole float with bounds whose bytes have no mark.
Bounds boundsIn(const Object& object, const ByteRanges& changes);

} // namespace cureduce::emulator
