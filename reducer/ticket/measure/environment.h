// The machine and the toolkit, as a vendor asks about them.
#pragma once

#include "oracle/nvidia/gpu.h"
#include "reducer/ticket/ticket_data.h"

namespace cureduce {

std::vector<Fact> environmentOf(const std::optional<GpuDescription>& gpu, const Toolkit& toolkit,
                                const std::string& nvrtcVersion);

} // namespace cureduce
