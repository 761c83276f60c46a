// With relocatable device code, a compiler's cubin is an object file. The driver loads that, and
// its calls then lead nowhere.
#pragma once

#include "oracle/nvidia/compilation.h"

namespace cureduce {

/// With a cubin that can run. Throws `Lacking` where that needs nvlink, and the toolkit has none.
Compilation linked(Compilation compilation, const CompileRequest& request);

} // namespace cureduce
