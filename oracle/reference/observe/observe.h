// Runs a case on the reference to see which code runs, and with which values.
#pragma once

#include "frontend/frontend.h"
#include "kernel/case/observations.h"

namespace cureduce {

/// `unit` is the case's own parse. Where the case cannot be observed in full, the result holds only
/// what is certain.
Observations observe(Frontend& frontend, const Case& kernelCase, const Unit& unit,
                     const std::optional<WrongElement>& wrongElement, std::uint64_t maxSteps);

} // namespace cureduce
