// The part of `main` that collects what the kernel prints, and returns 1 where that is wrong.
#pragma once

#include "oracle/emulator/outcome.h"
#include "reducer/result/repro/draft.h"

namespace cureduce::repro {

/// Comes before the launch. Returns the name of the object that listens.
std::string startListening(Draft& draft);
/// Comes after the wait for the kernel.
void checkPrinted(Draft& draft, const std::string& listener, const emulator::Printing& printing);

} // namespace cureduce::repro
