#include "kernel/command.h"

#include <llvm/Support/Program.h>

namespace cureduce {

CommandResult runCommand(const std::vector<std::string>& arguments, const fs::path& folder,
                         unsigned seconds) {
  // env changes the folder, and timeout ends the program together with its children.
  const std::string limit = std::to_string(seconds);
  std::vector<llvm::StringRef> line{"env", "-C", folder.native()};
  if (seconds != 0)
    line.insert(line.end(), {"timeout", "--signal=KILL", limit});
  line.insert(line.end(), arguments.begin(), arguments.end());

  const TemporaryFolder scratch;
  const std::string log = scratch.path() / "output";
  const int status =
      llvm::sys::ExecuteAndWait("/usr/bin/env", line, std::nullopt, {llvm::StringRef(), log, log});
  return {status, readFile(log)};
}

} // namespace cureduce
