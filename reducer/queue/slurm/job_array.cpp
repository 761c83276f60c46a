#include "reducer/queue/slurm/job_array.h"

#include "support/command.h"
#include "support/error.h"
#include "support/shell.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>
#include <unistd.h>

namespace cureduce {
namespace {

constexpr unsigned patienceSeconds = 120;
/// In the array's folder, where the user's options have sent the job to another cluster.
constexpr const char* clusterFile = "cluster";

/// A user's defaults, such as SQUEUE_PARTITION, could hide the array from squeue and scancel, and
/// SBATCH_WAIT would keep sbatch from returning.
std::vector<std::string> withoutUsersDefaults(const std::vector<std::string>& command) {
  std::vector<std::string> line{"env"};
  for (char** variable = environ; *variable != nullptr; ++variable)
    if (const llvm::StringRef name = llvm::StringRef(*variable).split('=').first;
        name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_") || name == "SBATCH_WAIT")
      line.push_back("--unset=" + name.str());
  llvm::append_range(line, command);
  return line;
}

CommandResult ask(const std::vector<std::string>& command) {
  if (!llvm::sys::findProgramByName(command.front()))
    fail(ExitStatus::Lacking, "--slurm needs {}, which is not on the PATH", command.front());
  return runCommand(withoutUsersDefaults(command), fs::current_path(), patienceSeconds);
}

[[noreturn]] void failToSubmit(const CommandResult& result) {
  static const llvm::Regex unreachable("Unable to contact|Socket timed out|Zero Bytes|standby");
  static const llvm::Regex tooMany("Invalid job array specification|MaxSubmitJob");
  const std::string output = llvm::StringRef(result.output).trim().str();
  if (result.status < 0 || unreachable.match(output))
    fail(ExitStatus::Lacking, "Slurm does not answer: {}", output);
  fail(ExitStatus::BadInput, "Slurm does not take the job: {}{}", output,
       tooMany.match(output) ? "; try a smaller --slurm-tasks" : "");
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
  llvm::append_range(line, sbatchOptions);
  line.insert(line.end(), {"--parsable", "--job-name=" + name(),
                           fmt::format("--array=0-{}", tasks - 1), script});
  const CommandResult result = ask(line);

  // The answer is JOB or JOB;CLUSTER, among whatever the site's plug-ins print.
  static const llvm::Regex answer("^([0-9]+)(;([^[:space:]]+))?$", llvm::Regex::Newline);
  llvm::SmallVector<llvm::StringRef> parts;
  if (result.status != 0 || !answer.match(result.output, &parts)) {
    // The controller may have taken a job whose answer was lost.
    cancel();
    failToSubmit(result);
  }
  if (!parts[3].empty())
    writeFile(folder_ / clusterFile, parts[3]);
  return parts[1].str();
}

std::vector<std::string> JobArray::aimedAtArray(std::vector<std::string> command) const {
  command.push_back("--name=" + name());
  if (fs::exists(folder_ / clusterFile))
    command.push_back("--clusters=" + readFile(folder_ / clusterFile));
  return command;
}

bool JobArray::hasEnded() const {
  const CommandResult result = ask(aimedAtArray({"squeue", "--all", "--noheader", "--format=%j"}));
  return result.status == 0 && !llvm::StringRef(result.output).contains(name());
}

std::optional<std::string> JobArray::whyStuck() const {
  static const llvm::Regex stuck("Held|held|NeverSatisfied|BadConstraints|Invalid|^Partition("
                                 "Config|NodeLimit|TimeLimit)|PerJob");
  const CommandResult result =
      ask(aimedAtArray({"squeue", "--all", "--noheader", "--format=%j %r"}));
  std::optional<std::string> reason;
  for (llvm::StringRef line : llvm::split(result.output, '\n')) {
    if (!line.consume_front(name() + " "))
      continue;
    if (!stuck.match(line))
      return std::nullopt;
    reason = line.trim();
  }
  return reason;
}

void JobArray::cancel() const { ask(aimedAtArray({"scancel"})); }

} // namespace cureduce
