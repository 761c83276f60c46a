// Entries and their files as rows, within a transaction that the caller holds.
#pragma once

#include "db/database.h"
#include "db/queue/entry.h"

namespace cureduce::queue_rows {

/// The values of `entry_files.kind`.
inline constexpr const char* snapshot = "snapshot";
inline constexpr const char* reproducer = "reproducer";

std::string selection(std::string_view condition);
std::vector<QueueEntry> entriesOf(SQLite::Statement query);

/// `condition` is all that follows WHERE.
template <class... Values>
std::vector<QueueEntry> select(SQLite::Database& sqlite, std::string_view condition,
                               const Values&... values) {
  return entriesOf(prepare(sqlite, selection(condition), values...));
}

/// Writes all that can change after an entry was added, and frees it from its runner.
void update(SQLite::Database& sqlite, const QueueEntry& entry);

/// Equal for entries with equal traits; empty where there are none.
std::string groupKeyOf(const EntryResult& result);

void putFiles(SQLite::Database& sqlite, EntryId entry, const char* kind, const Files& files);
Files filesOf(SQLite::Database& sqlite, EntryId entry, const char* kind);

} // namespace cureduce::queue_rows
