// From a .cu file with a `main` to the case of the launch that goes wrong.
#pragma once

#include "capture/sources.h"

namespace cureduce::capture {

/// Builds the program with nvcc, runs it, and writes the case of its most suspect launch to
/// `output`. `choices` say which GPU to build for, and how far the reference may go.
void captureProgram(Workshop& workshop, const fs::path& source, const Settings& settings,
                    const Choices& choices, const fs::path& output, const Note& note);

} // namespace cureduce::capture
