#include "db/queue_groups.h"

#include "db/queue_rows.h"

namespace cureduce {

namespace rows = queue_rows;

void joinGroup(SQLite::Database& sqlite, QueueEntry& entry) {
  for (const QueueEntry& first :
       rows::select(sqlite, "group_key = ? AND duplicate_of IS NULL AND id != ? ORDER BY id",
                    rows::groupKeyOf(entry.result), entry.id)) {
    // What fails on another setup than a fixed bug did may be a new bug that only looks like it.
    if (first.result.standing == Standing::Fixed && first.result.setup != entry.result.setup)
      continue;
    entry.duplicateOf = first.id;
    entry.ticket = first.ticket;
    return;
  }
}

std::vector<QueueEntry> finishCopies(SQLite::Database& sqlite, const std::string& program) {
  const std::vector<QueueEntry> reduced =
      rows::select(sqlite, "program = ? AND group_key IS NOT NULL ORDER BY id LIMIT 1", program);
  if (reduced.empty())
    return {};
  const QueueEntry& original = reduced.front();
  std::vector<QueueEntry> copies =
      rows::select(sqlite, "program = ? AND +state = 'queued'", program);
  for (QueueEntry& copy : copies) {
    copy.state = EntryState::Done;
    copy.finished = std::time(nullptr);
    copy.duplicateOf = original.duplicateOf.value_or(original.id);
    copy.ticket = original.ticket;
    copy.result = original.result;
    copy.result.copyOf = original.id;
    rows::update(sqlite, copy);
    rows::putFiles(sqlite, copy.id, rows::reproducer,
                   rows::filesOf(sqlite, original.id, rows::reproducer));
  }
  return copies;
}

} // namespace cureduce
