// The database's tables, as the steps that lead to them.
#pragma once

#include <span>

namespace cureduce {

/// That of release 1.0.
inline constexpr std::size_t firstSchemaVersion = 4;

/// The first step gives an empty database that version, and each later step adds one to it. A
/// released step never changes. The version also covers what the rows hold, such as a case's files
/// and an entry's result, so a release that changes the meaning of those adds a step, even an empty
/// one.
std::span<const char* const> migrations();

} // namespace cureduce
