// cureduce queue, and what the commands under it share

#include "cli/commands/queue.h"

#include "db/stored_values.h"
#include "reducer/queue/digest/digest.h"
#include "support/duration.h"
#include "support/temporary_space.h"

namespace cureduce::cli {

void Allowance::addOptionsTo(CLI::App& command) {
  addJobsOption(command, jobs, "Cores to use");
  addOption(command, "--case-time-limit", "TIME", caseTimeLimit,
            "For each case; by default " + caseTimeLimit);
  addOption(command, "--memory-limit", "SIZE", memoryLimit,
            fmt::format("For each worker; by default {}G", memoryLimit >> 30))
      ->transform(CLI::AsSizeValue(false));
}

Limits Allowance::limits() const { return {secondsIn(caseTimeLimit), memoryLimit}; }

WorkersMaker workersMakerOf(const Common& common) {
  requireTemporaryFolder();
  return [toolkit = common.toolkit(), patience = common.patience()] {
    return std::make_unique<Workers>(ownProgram, toolkit, patience);
  };
}

fs::path queueFolder(const Common& common, const std::optional<std::string>& chosen) {
  const fs::path folder =
      chosen ? fs::path(*chosen) : common.databasePath().replace_extension(".queue");
  if (std::error_code error; !fs::create_directories(folder, error) && error)
    fail(error == std::errc::no_space_on_device ? ExitStatus::Lacking : ExitStatus::BadInput,
         "cannot create {}: {}", folder.string(), error.message());
  return fs::canonical(folder);
}

Json jsonOf(const std::vector<QueueEntry>& entries) {
  const std::int64_t since = timeBefore(defaultNewness);
  Json list = Json::array();
  for (const QueueEntry& entry : entries)
    list.push_back(cureduce::jsonOf(entry, since));
  return list;
}

std::string summaryOf(const QueueEntry& entry) {
  const EntryResult& result = entry.result;
  if (entry.state == EntryState::Failed)
    return "failed: " + gistOf(result.message);
  std::string summary = result.verdict;
  if (!result.stage.empty())
    summary += fmt::format(" ({})", result.stage);
  if (result.tokensAfter != 0 && !result.copyOf)
    summary += fmt::format(", {} tokens to {}", result.tokensBefore, result.tokensAfter);
  if (entry.state != EntryState::Done && entry.task == Task::Reduce)
    summary += result.reproducer.empty() ? ", to be reduced" : " so far";
  if (entry.duplicateOf)
    summary += fmt::format(", duplicate of {}", *entry.duplicateOf);
  if (result.standing != Standing::Unchecked)
    summary += fmt::format(", {}", nameOf(result.standing));
  return summary;
}

void addQueue(Program& program) {
  CLI::App& queue =
      program.add("queue", "Triage and reduce many cases, and group them by bug", listQueue);
  hideCaseOptions(queue).require_subcommand(0, 1);
  addQueueAdd(program, queue);
  addQueueRun(program, queue);
  addQueueReport(program, queue);
  addQueueEntries(program, queue);
}

} // namespace cureduce::cli
