// The machine and the toolkit, as a vendor asks about them.
#pragma once

#include "oracle/nvidia/gpu.h"
#include "reducer/ticket/ticket_data.h"

namespace cureduce {

std::vector<Fact> environmentOf(const std::optional<GpuDescription>& gpu, const Build& build,
                                const std::string& release);

} // namespace cureduce
