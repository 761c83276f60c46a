// A source's flags from a compilation database, as CMake and Bear write it.
#pragma once

#include "toolkit/flags.h"

namespace cureduce::capture {

/// The nearest `compile_commands.json` that lists the source: in its folder or one above it, or in
/// a `build` folder there.
std::optional<fs::path> findCompileCommands(const fs::path& source);

/// Normalised. Throws `BadInput` where the file is no such database, or does not list the source.
Flags flagsFrom(const fs::path& database, const fs::path& source);

} // namespace cureduce::capture
