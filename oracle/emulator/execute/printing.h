// A device's `printf`.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// The characters at an address, up to a zero or to the end of their object.
std::string readText(const WarpView& warp, unsigned lane, std::uint64_t address);

/// Adds one lane's call to the outcome, and returns its number of arguments. `arguments` is the
/// address of the values, each at a multiple of its size.
unsigned print(Machine& machine, unsigned lane, Scalar format, Scalar arguments);

} // namespace cureduce::emulator
