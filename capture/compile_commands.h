// A source's flags from a compilation database, as CMake and Bear write it.
#pragma once

#include "toolkit/flags.h"

namespace cureduce::capture {

struct CompileCommand {
  fs::path folder;
  std::string file;
  std::vector<std::string> words;

  fs::path source() const { return (folder / file).lexically_normal(); }
  /// Normalised. Throws `BadInput`.
  Flags flags() const;
};

/// `text` is the content of `database`. Throws `BadInput` where it is no such database.
std::vector<CompileCommand> commandsIn(std::string_view text, const fs::path& database);

/// The nearest `compile_commands.json` that lists the source: in its folder or one above it, or in
/// a `build` folder there.
std::optional<fs::path> findCompileCommands(const fs::path& source);

/// Normalised. Throws `BadInput` where the file is no such database, or does not list the source.
Flags flagsFrom(const fs::path& database, const fs::path& source);

} // namespace cureduce::capture
