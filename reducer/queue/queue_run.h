// One `queue run`: its access to the queue, its time, and the record of what it did.
#pragma once

#include "db/queue/runner_access.h"
#include "support/stopwatch.h"

#include <functional>
#include <mutex>

namespace cureduce {

struct QueueRunOptions {
  std::optional<double> timeLimit;
  /// Replays finished reproducers in place of working off the queue.
  bool recheck = false;
  /// Is told of each entry that has moved on, and after which task.
  std::function<void(const QueueEntry&, Task)> report;
};

/// Safe from several threads.
class QueueRun {
public:
  QueueRun(Database& database, QueueRunOptions options)
      : access_(database), options_(std::move(options)) {}

  RunnerAccess& access() { return access_; }

  /// In the order in which they are done.
  std::vector<Task> tasks() const;
  /// Whether time is up, or an interrupt has come.
  bool isOver() const;

  void settle(const QueueEntry& entry, const TaskOutcome& outcome);
  void lose(const QueueEntry& entry, const std::string& cause);

  /// The entries that have moved on, each as it is now.
  std::vector<QueueEntry> handled() const;
  /// Of those, the bugs that are in no older group, or that were fixed and are back.
  std::size_t newBugs() const;

private:
  void record(const QueueEntry& entry, Task task);

  RunnerAccess access_;
  const QueueRunOptions options_;
  const Stopwatch clock_;
  mutable std::mutex mutex_;
  std::map<EntryId, QueueEntry> handled_;
};

} // namespace cureduce
