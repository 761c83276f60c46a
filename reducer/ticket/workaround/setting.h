// For a case in PTX, which the user did not write: their own lines, and a setting that helps them.
#pragma once

#include "reducer/ticket/measure/baseline.h"
#include "workers/loading.h"

namespace cureduce {

/// The places that the result's computations were compiled from, each once.
std::vector<Place> writtenPlacesOf(const Source& result);

/// How to have the framework build the original without the optimiser of ptxas, if the original
/// passes so; else empty.
std::string findSetting(const LoadedCase& original, const Reproducer& failure);

} // namespace cureduce
