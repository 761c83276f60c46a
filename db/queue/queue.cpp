#include "db/queue/queue.h"

#include "db/contents.h"
#include "db/queue/rows.h"
#include "db/queue/runner_access.h"

namespace cureduce {
namespace {

namespace rows = queue_rows;

constexpr std::string_view hasSnapshot = "EXISTS (SELECT 1 FROM entry_files WHERE entry = id)";

/// The oldest duplicate takes the entry's place.
void leaveGroup(SQLite::Database& sqlite, EntryId id) {
  execute(sqlite, R"(
    UPDATE entries SET duplicate_of = nullif(heir, id)
    FROM (SELECT min(id) AS heir FROM entries WHERE duplicate_of = ?1) WHERE duplicate_of = ?1)",
          id);
}

bool isNeeded(SQLite::Database& sqlite, const std::string& folder) {
  return prepare(sqlite, "SELECT 1 FROM entries WHERE stored(?) IN (output, ticket)", folder)
      .executeStep();
}

Queue::RemovedEntry lastRecordOf(SQLite::Database& sqlite, const QueueEntry& entry) {
  Queue::RemovedEntry removed{entry};
  SQLite::Statement files = prepare(
      sqlite, "SELECT name, digest FROM entry_files WHERE entry = ? AND kind = ? AND piece = 0",
      entry.id, rows::snapshot);
  while (files.executeStep())
    removed.snapshotDigests[files.getColumn(0)] = files.getColumn(1).getString();
  removed.hasRun =
      prepare(sqlite, "SELECT 1 FROM runs WHERE output = stored(?)", entry.output).executeStep();
  return removed;
}

} // namespace

Queue::Added Queue::add(const QueueEntry& entry, const std::string& digest, const Files& snapshot) {
  return database_.write([&](SQLite::Database& sqlite) {
    execute(
        sqlite,
        fmt::format("DELETE FROM entries WHERE case_path = stored(?) AND digest != ? AND NOT {}",
                    hasSnapshot),
        entry.casePath, digest);
    if (SQLite::Statement known = prepare(
            sqlite, "UPDATE entries SET trusted = max(trusted, ?) WHERE digest = ? RETURNING id",
            entry.trusted, digest);
        known.executeStep())
      return Added{known.getColumn(0).getInt64(), false};

    execute(sqlite,
            "INSERT INTO entries (digest, case_path, label, priority, trusted, added) "
            "VALUES (?, stored(?), ?, ?, ?, ?)",
            digest, entry.casePath, entry.label, entry.priority, entry.trusted, entry.added);
    QueueEntry added = entry;
    added.id = sqlite.getLastInsertRowid();
    rows::update(sqlite, added);
    rows::putFiles(sqlite, added.id, rows::snapshot, snapshot);
    return Added{added.id, true};
  });
}

std::vector<QueueEntry> Queue::entries() {
  try {
    reclaimFromDeadRunners(database_);
  } catch (const Error& error) {
    // On a full disk, the list helps to choose what to remove.
    if (error.status() != ExitStatus::Lacking)
      throw;
  }
  return database_.read(
      [](SQLite::Database& sqlite) { return rows::select(sqlite, "1 ORDER BY id"); });
}

std::size_t Queue::unfinished() {
  return database_.read([](SQLite::Database& sqlite) {
    return sqlite.execAndGet("SELECT count(*) FROM entries WHERE finished = 0").getUInt();
  });
}

std::vector<EntryId> Queue::retry(const std::vector<EntryId>& ids) {
  const std::string retriable =
      fmt::format("id = ? AND finished != 0 AND runner IS NULL AND {}", hasSnapshot);
  return database_.write([&](SQLite::Database& sqlite) {
    std::vector<EntryId> queued;
    for (const EntryId id : ids)
      for (const QueueEntry& entry : rows::select(sqlite, retriable, id)) {
        leaveGroup(sqlite, id);
        rows::update(sqlite, {.id = id, .output = entry.output});
        execute(sqlite, "UPDATE entries SET seen_by = 0 WHERE id = ?", id);
        queued.push_back(id);
      }
    return queued;
  });
}

Queue::Removed Queue::remove(const std::vector<EntryId>& ids) {
  return database_.write([&](SQLite::Database& sqlite) {
    Removed removed;
    std::set<std::string> folders;
    // Newest first, so that a group which goes as a whole is not handed from entry to entry.
    for (const EntryId id : std::set<EntryId, std::greater<>>(ids.begin(), ids.end()))
      for (const QueueEntry& entry : rows::select(sqlite, "id = ? AND runner IS NULL", id)) {
        leaveGroup(sqlite, id);
        removed.entries.push_back(lastRecordOf(sqlite, entry));
        execute(sqlite, "DELETE FROM entries WHERE id = ?", id);
        folders.insert({entry.output, entry.ticket});
        removed.ids.push_back(id);
      }
    for (const std::string& folder : folders)
      if (!folder.empty() && !isNeeded(sqlite, folder)) {
        execute(sqlite, "DELETE FROM runs WHERE output = stored(?)", folder);
        removed.folders.push_back(folder);
      }
    dropUnusedContents(sqlite);
    std::ranges::reverse(removed.ids);
    return removed;
  });
}

} // namespace cureduce
