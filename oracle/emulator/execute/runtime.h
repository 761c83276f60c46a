// The functions that the driver supplies: `vprintf`, `__assertfail`, `malloc` and `free`.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// For the running lanes. Any other name ends the run as unsupported.
void callRuntime(Machine& machine, std::string_view name, const Call& call);

} // namespace cureduce::emulator
