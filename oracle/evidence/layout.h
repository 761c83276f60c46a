// Whether NVIDIA's compiler lays out a type of the kernel's data as the host compiler does.
#pragma once

#include "oracle/trial/trial.h"

namespace cureduce {

/// The first size or offset that differs, in words. A program's host code fills in such a type by
/// the host's layout, so the difference is a bug even where every build of the kernel has it.
std::optional<std::string> layoutDifferenceOf(const Trial& trial, const Build& build);

} // namespace cureduce
