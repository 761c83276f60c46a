// From a .cu file with a `main` to the case of the launch that goes wrong.
#pragma once

#include "capture/capture.h"
#include "oracle/assessment.h"

namespace cureduce::capture {

/// Builds the program with nvcc, runs it, and writes the case of its most suspect launch to
/// `output`. `choices` say which GPU to build for, and how far the reference may go.
Captured captureProgram(Workers& workers, const fs::path& source, const Settings& settings,
                        const Choices& choices, const fs::path& output, const Note& note);

/// Turns the assessment of the captured case into that of the whole program, and returns what the
/// verdict covers.
Coverage extendToProgram(Assessment& assessment, const Captured& captured);

/// For a case that will be judged without its program. Throws `BadInput` where it would then be
/// said to agree, although the program does so only in part.
void requireStandsForProgram(const LoadedCase& loaded, const Captured& captured);

} // namespace cureduce::capture
