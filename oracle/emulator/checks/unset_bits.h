// Which bits of a result depend on bits that were never written.
#pragma once

#include "oracle/emulator/machine/register.h"

#include <llvm/ADT/ArrayRef.h>

namespace cureduce::emulator {

/// Sets the results' unset bits, and their tag, in the lanes where some operand has such bits.
void propagateUnsetBits(const Operation& operation, llvm::ArrayRef<const Register*> operands,
                        llvm::ArrayRef<Register*> results, LaneMask lanes);

} // namespace cureduce::emulator
