// Chooses the toolkit's headers that the needed words still rely on.
#pragma once

#include "frontend/step_zero/needs.h"

namespace cureduce::frontend {

/// The lines to put first: each `#include`, after the `#define`s that configure it. Where the user
/// included a host header, such as <cub/cub.cuh>, they name its parts that NVRTC can read.
std::vector<Word> toolkitHeadersFor(const Program& program, const Survey& survey,
                                    const Needs& needs, const Toolkit& toolkit);

} // namespace cureduce::frontend
