// The database's tables, as the steps that lead to them.
#pragma once

#include <span>

namespace cureduce {

/// Step N takes a database from schema version N to N + 1. A released step never changes.
std::span<const char* const> migrations();

} // namespace cureduce
