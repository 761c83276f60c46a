// Finds where a result's failure ends: its passing twins, flags and toolkits.
#pragma once

#include "reducer/ticket/baseline.h"

namespace cureduce {

/// "fails", "passes" or "unknown".
std::string_view nameOf(Showing showing);

/// Whether the conclusion is a fault of NVIDIA's compiler, and so a case for the vendor.
bool blamesCompiler(const Conclusion& conclusion);

/// Fills in the twins, the flags and the toolkits. Only for a conclusion that blames the compiler.
Measurements measureBoundaries(const Means& means, const Case& result, const Conclusion& conclusion,
                               const std::vector<Toolkit>& otherToolkits);

/// The oldest that fails, and the one from which on all pass.
std::optional<std::string> firstBadOf(const std::vector<ToolkitTrial>& toolkits);
std::optional<std::string> firstFixedOf(const std::vector<ToolkitTrial>& toolkits);

} // namespace cureduce
