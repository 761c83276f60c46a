// Refuses a TOML text that is too deep or too rich to be parsed, as the parser has no such limits.
#pragma once

#include "support/files.h"

namespace cureduce {

/// Throws `BadInput` past the limits on nesting and on values. The text need not be valid.
void checkTomlSize(std::string_view text, const fs::path& file);

} // namespace cureduce
