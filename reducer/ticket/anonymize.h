// A case without the user's words.
#pragma once

#include "reducer/workers/workshop.h"

namespace cureduce {

/// Every name that the source declares is replaced, in the source and in the values, and so are the
/// words in its strings. A name stays only where CUDA's own headers need it, such as `x`.
Case anonymized(Workshop& workshop, const Case& kernelCase);

} // namespace cureduce
