// Which half of NVIDIA's compiler is at fault.
#pragma once

#include "oracle/evidence/failure.h"

namespace cureduce {

/// For a module that fails on `device`.
Stage stageOf(const Trial& trial, const Module& module, Device device);

/// For a build that crashes on its way to a cubin.
Stage stageOfCrash(const Trial& trial, const Build& build);

} // namespace cureduce
