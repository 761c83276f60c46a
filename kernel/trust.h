// What a case from a stranger may ask for in its case file.
#pragma once

#include "kernel/case.h"
#include "kernel/files.h"

namespace cureduce {

/// The end of each message that refuses such a case.
inline constexpr std::string_view needsTrust = "that needs `queue add --trust`";

/// After following all links. A path that does not exist is judged by the part that does.
bool liesWithin(const fs::path& path, const fs::path& folder);

/// Why a stranger's case in `folder` may not read this file, if it may not.
std::optional<std::string> objectionToReading(const fs::path& file, const fs::path& folder);

/// Throws `BadInput` where the oracle or a flag could run a command, load a library, or reach a
/// file outside `folders`.
void requireHarmlessSettings(const Case& outline, const std::vector<fs::path>& folders);

} // namespace cureduce
