// Correct kernels of the sorts that real programs have, small enough to be judged in milliseconds.
#pragma once

#include "kernel/case_file/case_writer.h"

#include <span>

namespace cureduce::lawful {

struct Workload {
  std::string_view name;
  std::string_view source;
  /// The tables `launch` and `args`. Each `$` stands for a new seed.
  std::string_view settings;
  /// A buffer whose elements come in any order; may be empty.
  std::string_view unordered;

  /// `kernel.cu` and `case.toml`.
  Files filesFor(std::uint64_t seed, bool fastMath) const;
};

std::span<const Workload> allWorkloads();

} // namespace cureduce::lawful
