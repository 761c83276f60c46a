// The bug queue, as its keeper sees it. Runners use a `RunnerAccess`.
#pragma once

#include "db/queue/entry.h"

namespace cureduce {

class Database;

class Queue {
public:
  explicit Queue(Database& database) : database_(database) {}

  struct Added {
    EntryId id = 0;
    bool isNew = false;
  };
  /// Adds nothing where an entry has this `digest`, but does hand trust on to it. An entry without
  /// a snapshot records a refusal, and gives way to the next entry from the same path.
  Added add(const QueueEntry& entry, const std::string& digest, const Files& snapshot);

  /// Oldest first. What dead runners held is free again.
  std::vector<QueueEntry> entries();

  /// How many are queued or running.
  std::size_t unfinished();

  /// Queues finished entries from the start, and returns those that have a snapshot to do so.
  std::vector<EntryId> retry(const std::vector<EntryId>& ids);

  struct RemovedEntry {
    QueueEntry entry;
    /// By the file's name. That of a very long file is only of its start.
    std::map<std::string, std::string> snapshotDigests;
    /// Whether the history has a run into its output folder.
    bool hasRun = false;
  };
  struct Removed {
    std::vector<EntryId> ids;
    std::vector<RemovedEntry> entries;
    /// Output folders that no entry needs any more.
    std::vector<std::string> folders;
  };
  /// Leaves those that a runner holds. A group that loses its first entry keeps its ticket.
  Removed remove(const std::vector<EntryId>& ids);

private:
  Database& database_;
};

} // namespace cureduce
