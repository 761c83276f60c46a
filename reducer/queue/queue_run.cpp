#include "reducer/queue/queue_run.h"

#include "reducer/queue/entry_folder.h"
#include "workers/deadline.h"

namespace cureduce {

std::vector<Task> QueueRun::tasks() const {
  return options_.recheck ? std::vector{Task::Recheck} : std::vector{Task::Triage, Task::Reduce};
}

bool QueueRun::isOver() const {
  return interruptRequested() || (options_.timeLimit && clock_.seconds() >= *options_.timeLimit);
}

void QueueRun::settle(const QueueEntry& entry, const TaskOutcome& outcome) {
  for (const QueueEntry& changed : access_.settle(entry.id, outcome)) {
    if (entry.task != Task::Recheck)
      dropSecondTicket(changed);
    record(changed, entry.task);
  }
}

void QueueRun::lose(const QueueEntry& entry, const std::string& cause) {
  if (const QueueEntry lost = access_.lose(entry.id, cause); lost.state == EntryState::Failed)
    record(lost, entry.task);
}

void QueueRun::record(const QueueEntry& entry, Task task) {
  const std::scoped_lock lock(mutex_);
  handled_[entry.id] = entry;
  options_.report(entry, task);
}

std::vector<QueueEntry> QueueRun::handled() const {
  const std::scoped_lock lock(mutex_);
  const auto entries = std::views::values(handled_);
  return {entries.begin(), entries.end()};
}

std::size_t QueueRun::newBugs() const {
  return std::ranges::count_if(handled(), [&](const QueueEntry& entry) {
    return options_.recheck ? entry.result.standing == Standing::BackAgain
                            : entry.result.isBug() && !entry.duplicateOf;
  });
}

} // namespace cureduce
