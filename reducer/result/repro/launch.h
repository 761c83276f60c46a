// The part of `main` that launches the kernel.
#pragma once

#include "reducer/result/repro/draft.h"

namespace cureduce::repro {

/// With the driver API, the variable `kernel` must hold the function.
void launchKernel(Draft& draft, const Signature& signature);

} // namespace cureduce::repro
