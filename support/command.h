// Runs another program to its end. Nothing that it starts outlives it, or a caller that is killed.
#pragma once

#include "support/files.h"

#include <vector>

namespace cureduce {

struct CommandResult {
  /// The exit status; negative where the program was killed, or ran out of time.
  int status = 0;
  /// Standard output and standard error together.
  std::string output;
};

/// `arguments[0]` is looked up on the PATH. Arguments are passed as they are, with no shell. With
/// `seconds` of 0 there is no time limit. Throws `Lacking` where it fails on a full disk.
CommandResult runCommand(const std::vector<std::string>& arguments, const fs::path& folder,
                         unsigned seconds = 0);

} // namespace cureduce
