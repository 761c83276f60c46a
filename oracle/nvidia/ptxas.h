// Compiles a source in PTX by running ptxas.
#pragma once

#include "oracle/nvidia/compilation.h"

namespace cureduce {

/// It runs even where no cubin is asked for, as only ptxas can say whether the PTX is valid.
Compilation compileWithPtxas(const CompileRequest& request);

} // namespace cureduce
