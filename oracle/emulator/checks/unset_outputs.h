// Finds stores that leave, in an output, a number that the kernel never set.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// For lanes that have just stored `size` bytes of `source` at their offsets in the object.
void checkOutput(Machine& machine, const Object& object, LaneMask lanes, const Lanes& offsets,
                 unsigned size, const Register& source);

} // namespace cureduce::emulator
