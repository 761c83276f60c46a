// What arithmetic makes of a pointer: another pointer, a number that every placement of the objects
// gives, or one that depends on the placement.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// For a subtraction, a comparison, a remainder or a bitwise operation: in each running lane with a
/// pointer among its operands, `tag::pointer`, `Address`, both or neither.
Tags tagsFromPointers(const Machine& machine, const Form& form, const Register& a,
                      const Register& b);

} // namespace cureduce::emulator
