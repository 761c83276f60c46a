// nvcc as the device compiler, for the bugs that NVRTC does not have.
#pragma once

#include "oracle/nvidia/compilation.h"

namespace cureduce {

/// Throws `Lacking` where the toolkit has no nvcc.
Compilation compileWithNvcc(const CompileRequest& request);

} // namespace cureduce
