#include "reducer/queue/job_array.h"

#include "kernel/command.h"
#include "kernel/error.h"
#include "kernel/shell.h"

#include <llvm/Support/Program.h>

namespace cureduce {
namespace {

constexpr unsigned patienceSeconds = 120;

CommandResult ask(const std::vector<std::string>& command) {
  if (!llvm::sys::findProgramByName(command.front()))
    fail(ExitStatus::Lacking, "--slurm needs {}, which is not on the PATH", command.front());
  return runCommand(command, fs::current_path(), patienceSeconds);
}

} // namespace

std::string JobArray::logOf(std::size_t task) const {
  const fs::path log = taskFolder(task) / "log";
  return fs::exists(log) ? llvm::StringRef(readFile(log)).take_back(1000).trim().str() : "";
}

std::string JobArray::submit(std::size_t tasks, const std::vector<std::string>& command,
                             const std::vector<std::string>& sbatchOptions) const {
  const fs::path script = folder_ / "task.sh";
  writeFile(script, fmt::format("#!/bin/sh\nfolder={}/$SLURM_ARRAY_TASK_ID\n"
                                "exec {} \"$folder\" >>\"$folder/log\" 2>&1\n",
                                shellLine({folder_}), shellLine(command)));
  // Of two options the later one counts, so the user's may override only the first.
  std::vector<std::string> line{"sbatch", "--output=/dev/null"};
  line.insert(line.end(), sbatchOptions.begin(), sbatchOptions.end());
  line.insert(line.end(), {"--parsable", "--job-name=" + name(),
                           fmt::format("--array=0-{}", tasks - 1), script});
  const CommandResult result = ask(line);
  const llvm::StringRef output = llvm::StringRef(result.output).trim();
  if (result.status != 0)
    fail(output.contains("Unable to contact") ? ExitStatus::Lacking : ExitStatus::BadInput,
         "Slurm does not take the job: {}", output.str());
  return output.substr(output.rfind('\n') + 1).split(';').first.str();
}

bool JobArray::hasEnded() const {
  const CommandResult result =
      ask({"squeue", "--all", "--noheader", "--format=%j", "--name=" + name()});
  return result.status == 0 && !llvm::StringRef(result.output).contains(name());
}

void JobArray::cancel() const { ask({"scancel", "--name=" + name()}); }

} // namespace cureduce
