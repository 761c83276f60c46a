// Finds where a result's failure ends: its passing twins, flags and toolkits.
#pragma once

#include "reducer/ticket/measure/baseline.h"

namespace cureduce {

/// Fills in the twins, the flags, the toolkits and nvcc. Only for a fault of NVIDIA's compiler.
Measurements measureBoundaries(const TicketContext& context, const Case& result,
                               const Reproducer& reproducer,
                               const std::vector<Toolkit>& otherToolkits);

} // namespace cureduce
