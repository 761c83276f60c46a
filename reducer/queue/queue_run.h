// One `queue run`: its seat at the queue, its time, and the record of what it did.
#pragma once

#include "db/queue/runner_access.h"
#include "support/stopwatch.h"

#include <functional>
#include <mutex>

namespace cureduce {

struct ShiftOptions {
  std::optional<double> timeLimit;
  /// Replays finished reproducers in place of working off the queue.
  bool recheck = false;
  /// Hears of each entry that has moved on, and after which task.
  std::function<void(const QueueEntry&, Task)> report;
};

/// Safe from several threads.
class Shift {
public:
  Shift(Database& database, ShiftOptions options) : seat_(database), options_(std::move(options)) {}

  QueueSeat& seat() { return seat_; }

  /// In the order in which they are done.
  std::vector<Task> tasks() const;
  /// Whether time is up, or an interrupt has come.
  bool isOver() const;

  void settle(const QueueEntry& entry, const Outcome& outcome);
  void lose(const QueueEntry& entry, const std::string& cause);

  /// The entries that have moved on, each as it is now.
  std::vector<QueueEntry> handled() const;
  /// Of those, the bugs that are in no older group, or that were fixed and are back.
  std::size_t newBugs() const;

private:
  void record(const QueueEntry& entry, Task task);

  QueueSeat seat_;
  const ShiftOptions options_;
  const Stopwatch clock_;
  mutable std::mutex mutex_;
  std::map<EntryId, QueueEntry> handled_;
};

} // namespace cureduce
