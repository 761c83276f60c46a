// A mark says only that a value may differ. This asks whether legal runs account for how it does.
#pragma once

#include "oracle/evidence/failure.h"

namespace cureduce {

/// The marked elements that lie far outside the spread of the reference's seeded runs, for runs in
/// which `compareRuns` finds no failure. The reference runs more often while anything lies outside.
std::optional<Failure> suspectIn(const Trial& trial, const Runs& runs);

} // namespace cureduce
