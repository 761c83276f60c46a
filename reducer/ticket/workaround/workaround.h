// Looks for a small change to the user's real source with which the original case passes.
#pragma once

#include "reducer/ticket/measure/baseline.h"
#include "reducer/ticket/recorded_run.h"
#include "workers/loading.h"

namespace cureduce {

/// Its patch was tried on the reference and on the device; none where no edit helps. Throws
/// `BadInput` or `Negative` where the search cannot be made. The kinds of `twins` go first.
std::optional<Workaround> findWorkaround(const TicketContext& context, const LoadedCase& original,
                                         const RecordedRun& recorded, const Reproducer& reproducer,
                                         const std::vector<Twin>& twins);

} // namespace cureduce
