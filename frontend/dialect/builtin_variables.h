// Gives `threadIdx`, `blockIdx`, `blockDim` and `gridDim` their values. The prelude declares them
// as plain structs, as nvcc does.
#pragma once

#include <llvm/IR/Module.h>

namespace cureduce::frontend {

/// Turns their uses into reads of the special registers.
void lowerBuiltinVariables(llvm::Module& module);

} // namespace cureduce::frontend
