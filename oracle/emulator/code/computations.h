// The forms of the instructions that only compute.
#pragma once

#include "oracle/emulator/code/form.h"

namespace cureduce::emulator {

/// Those of `findOperation`, and those that need to know how addresses are laid out.
std::optional<Form> computationOf(std::string_view spelling, unsigned results, unsigned operands);

} // namespace cureduce::emulator
