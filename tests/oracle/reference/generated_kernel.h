// A seeded generator of integer kernels, with the host's answer for each.
#pragma once

#include "kernel/case/case.h"

namespace cureduce::generated {

struct Kernel {
  Case kernelCase;
  /// The content of its first buffer, where no fault is planted.
  std::vector<std::uint64_t> answer;
  std::uint32_t faultyLine = 0;
};

std::vector<FindingKind> plantableFaults();

/// Well defined, but for one line that has the fault.
Kernel generateKernel(std::uint64_t seed, std::optional<FindingKind> fault = std::nullopt);

} // namespace cureduce::generated
