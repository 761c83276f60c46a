// From a unit's IR to PTX that the emulator runs as the source is written.
#pragma once

#include "frontend/frontend.h"
#include "kernel/case/inputs.h"

namespace cureduce {

/// Leaves only the kernel and the functions that it can reach, with those of libdevice among them.
void linkKernel(const Unit& unit, const Toolkit& toolkit);

/// Compiles the unit's IR with the markers that it holds, and uses it up. Adds no check, and drops
/// the sanitizer calls that are left. Every `.loc` is in the case's source: inlined library code
/// has that of its call, and other library code has none. Throws `Internal` where the back end
/// cannot compile the IR.
Module generatePtx(const Unit& unit, const Toolkit& toolkit);

} // namespace cureduce
