// For a bug of ptxas in CUDA C++: the result's PTX as a case of its own, reduced further.
#pragma once

#include "reducer/ticket/measure/baseline.h"

namespace cureduce {

/// Fills in the reduced PTX and its program, where the PTX alone is a miscompile too.
void addReducedPtx(const TicketContext& context, const Assessment& assessment,
                   Measurements& measurements);

} // namespace cureduce
