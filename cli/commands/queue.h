// What the commands under `queue` share.
#pragma once

#include "cli/command.h"
#include "db/queue/entry.h"
#include "reducer/queue/limit_watch.h"

namespace cureduce::cli {

void addQueueAdd(Program& program, CLI::App& queue);
void addQueueRun(Program& program, CLI::App& queue);
void addQueueReport(Program& program, CLI::App& queue);
void addQueueEntries(Program& program, CLI::App& queue);
ExitStatus listQueue(const Common& common);

/// How long a bug counts as new, unless `report --since` says otherwise.
inline constexpr const char* defaultNewness = "24h";

/// The options of those commands that work on cases.
struct Allowance {
  unsigned jobs = availableCores();
  std::string caseTimeLimit = "15m";
  std::uint64_t memoryLimit = std::uint64_t{8} << 30;

  void addOptionsTo(CLI::App& command);
  Limits limits() const;
};

WorkersMaker workersMakerOf(const Common& common);

/// `chosen`, or else one beside the database. It is created, and its path is without links.
fs::path queueFolder(const Common& common, const std::optional<std::string>& chosen);

Json jsonOf(const std::vector<QueueEntry>& entries);

/// Such as "miscompile (nvvm), duplicate of 3".
std::string summaryOf(const QueueEntry& entry);

} // namespace cureduce::cli
