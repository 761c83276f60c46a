// From a program, or a .cu file with a `main`, to the case of the launch that goes wrong.
#pragma once

#include "capture/capture.h"
#include "oracle/assessment.h"

namespace cureduce::capture {

/// Runs the order's command, and writes the case of its most suspect launch.
Captured captureCommand(Workers& workers, Order order, const Note& note);

/// The same for a program that it first builds with nvcc, for the GPU of the order's choices.
Captured captureProgram(Workers& workers, const fs::path& source, Order order, const Note& note);

/// Stands in for that of the case, where the order needed none.
Assessment assessmentWithoutCase(const Captured& captured, Device device);

/// Turns the assessment of the captured case into that of the whole program, and returns what the
/// verdict covers.
Coverage extendToProgram(Assessment& assessment, const Captured& captured);

/// For a case that will be judged without its program. Throws `BadInput` where it would then be
/// said to agree, although the program does so only in part.
void requireStandsForProgram(const LoadedCase& loaded, const Captured& captured);

} // namespace cureduce::capture
