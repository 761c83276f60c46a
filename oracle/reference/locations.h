// Where in the case's source a piece of IR came from.
#pragma once

#include "kernel/case/source.h"

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace cureduce {

/// Whether the case's source defines it.
bool isUserCode(const llvm::Function& function);

/// Whether a header defines it. libdevice's functions are neither this nor the user's.
bool isLibraryCode(const llvm::Function& function);

/// For inlined library code, the user's call that led there. Unknown where there is none.
Location locationOf(const llvm::Instruction& instruction);

/// Gives every instruction its `locationOf`, in the scope of its own function.
void keepOnlyUserLocations(llvm::Function& function);

} // namespace cureduce
