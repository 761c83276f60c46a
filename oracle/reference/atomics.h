// Gives each atomic the PTX that its source means, where Clang or libcu++ would give another.
#pragma once

#include <llvm/IR/Module.h>

namespace cureduce {

/// Library calls must not have been inlined yet.
void spellAtomics(llvm::Module& module);

} // namespace cureduce
