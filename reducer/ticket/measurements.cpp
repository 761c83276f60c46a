#include "reducer/ticket/measurements.h"

#include <algorithm>
#include <array>
#include <llvm/ADT/STLExtras.h>

namespace cureduce {

std::string_view nameOf(BuildOutcome outcome) {
  return std::array{"fails", "passes", "unknown"}.at(static_cast<std::size_t>(outcome));
}

std::optional<std::string> firstBadOf(const std::vector<ToolkitTrial>& toolkits) {
  const auto bad = std::ranges::find(toolkits, BuildOutcome::Fails, &ToolkitTrial::outcome);
  return bad == toolkits.end() ? std::nullopt : std::optional(bad->version);
}

std::optional<std::string> firstFixedOf(const std::vector<ToolkitTrial>& toolkits) {
  std::optional<std::string> fixed;
  for (const auto& [version, outcome] : llvm::reverse(toolkits)) {
    if (outcome == BuildOutcome::Fails)
      return fixed;
    if (outcome == BuildOutcome::Passes)
      fixed = version;
  }
  return std::nullopt;
}

} // namespace cureduce
