// One runner's access to the queue: it claims entries, and says what came of them.
#pragma once

#include "db/claim.h"
#include "db/queue/entry.h"

namespace cureduce {

class Database;

/// An entry fails when this many runners in a row have died over it, with no progress between.
inline constexpr std::int64_t mostDeaths = 5;

/// Queues again what they held, and counts a death for each such entry.
void reclaimFromDeadRunners(Database& database);

/// All calls are safe from several threads.
class RunnerAccess {
public:
  explicit RunnerAccess(Database& database);

  /// No two runners of a queue ever have the same number.
  std::int64_t runner() const { return runner_; }
  /// Tells this queue from others, whose runners have the same numbers.
  std::string queueTag() const;
  bool isDead(std::int64_t runner) const;

  /// The next entry for this task, by priority. One that the next death would fail is given only to
  /// a runner that will work on it `alone`, so that it never takes the blame for another.
  std::optional<Assignment> claim(Task task, bool alone);

  /// Each of these three ends a claim. `settle` returns all entries that it changed.
  std::vector<QueueEntry> settle(EntryId id, const TaskOutcome& outcome);
  void release(EntryId id);
  /// Counts a death, for a runner that lives on while its helper was lost.
  QueueEntry lose(EntryId id, const std::string& cause);

  /// Forgives earlier deaths.
  void noteProgress(EntryId id);

  /// Entries whose reduction is due or under way.
  std::size_t reductionsLeft();

private:
  Database& database_;
  std::int64_t runner_;
  Claim alive_;
};

} // namespace cureduce
