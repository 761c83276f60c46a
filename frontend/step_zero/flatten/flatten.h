// Preprocesses the user's own files, and only those.
#pragma once

#include "frontend/step_zero/flatten/words.h"
#include "kernel/case/case.h"
#include "support/files.h"
#include "toolkit/toolkit.h"

namespace cureduce::frontend {

/// The file and then `ending`, with the user's headers flattened, conditionals decided and macros
/// expanded. Headers of the toolkit and the system stay `#include`s. Throws `BadInput` where
/// preprocessing fails or passes a limit.
Program flatten(const Toolkit& toolkit, const Compile& compile, const fs::path& path,
                const std::string& ending);

} // namespace cureduce::frontend
