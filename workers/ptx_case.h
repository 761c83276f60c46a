// Turns a case in CUDA C++ into one in the PTX that NVIDIA's compiler makes of it.
#pragma once

#include "workers/workers.h"

namespace cureduce {

/// `compile` has made the module.
Case ptxCaseOf(Workers& workers, const Module& module, const Compile& compile,
               const Inputs& inputs);

/// What nvcc makes of a whole file of the user's, with its lines. `kernel` and `globals` are named
/// as in that file, if their symbols are wanted.
Compilation ptxOfFile(Workers& workers, const fs::path& source, Compile compile,
                      const std::string& kernel, std::vector<Variable> globals = {});

} // namespace cureduce
