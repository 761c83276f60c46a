// Finds the sources of a running kernel in what the program's build has left behind.
#pragma once

#include "capture/compile_commands.h"

#include <set>

namespace cureduce::capture {

struct BuiltKernel {
  CompileCommand command;
  /// That of the command, and with `-rdc` the others that are linked into the same file.
  std::vector<std::string> sources;
  /// The `compile_commands.json` or `build.ninja` that says so.
  fs::path record;
};

class BuildRecords {
public:
  /// Looks in the folders of `loadedFiles`, above them, and in their `build` folders, for nvcc's
  /// commands whose objects have the symbol.
  std::vector<BuiltKernel> find(const std::set<std::string>& loadedFiles,
                                const std::string& symbol);

private:
  const std::vector<CompileCommand>& commandsOf(const fs::path& record);

  std::map<fs::path, std::vector<CompileCommand>> commands_;
};

/// Several programs of one build may each have a kernel of the same name. Leaves those whose object
/// has the very image that runs, if any has.
void preferThoseWith(std::vector<BuiltKernel>& kernels, llvm::StringRef image);

} // namespace cureduce::capture
