// Other releases of NVRTC and ptxas, from NVIDIA's wheels, on which a ticket tries its bug.
#pragma once

#include "toolkit/toolkit.h"

namespace cureduce {

/// Each borrows its headers and libdevice from the default toolkit.
std::vector<Toolkit> addedReleases();

/// `release` is such as "12.9" or "13.0.88". Throws `BadInput` where there is no such release, and
/// `Lacking` without pip.
Toolkit addRelease(const std::string& release);

} // namespace cureduce
