// Which files a case from a stranger may read.
#pragma once

#include "support/files.h"

#include <optional>

namespace cureduce {

/// The end of each message that refuses such a case.
inline constexpr std::string_view needsTrust = "that needs `queue add --trust`";

/// After following all links. A path that does not exist is judged by the part that does.
bool liesWithin(const fs::path& path, const fs::path& folder);

/// Why a stranger's case in `folder` may not read this file, if it may not.
std::optional<std::string> objectionToReading(const fs::path& file, const fs::path& folder);

} // namespace cureduce
