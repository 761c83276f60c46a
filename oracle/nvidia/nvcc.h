// nvcc as the device compiler, for the bugs that NVRTC does not have.
#pragma once

#include "oracle/nvidia/compilation.h"

namespace cureduce {

/// A variable that is added to the source, and so to nvcc's PTX.
inline constexpr std::string_view symbolTableName = "cureduce_symbols";

/// The request need not name a kernel. Throws `Lacking` where the toolkit has no nvcc.
Compilation compileWithNvcc(const CompileRequest& request);

} // namespace cureduce
