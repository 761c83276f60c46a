// Which entries show the same bug, within a transaction that the caller holds.
#pragma once

#include "db/database.h"
#include "db/queue/entry.h"

namespace cureduce {

/// Makes a finished entry a duplicate where a group has its traits.
void joinGroup(SQLite::Database& sqlite, QueueEntry& entry);

/// A duplicate that a setup cures while it does not cure the group's first entry, or the other way
/// round, was another bug after all. It leaves the group.
void splitGroup(SQLite::Database& sqlite, EntryId firstId);

/// Where one entry with this program has been reduced to a bug, the others need no reduction: they
/// end as its duplicates, and are returned.
std::vector<QueueEntry> finishCopies(SQLite::Database& sqlite, const std::string& program);

} // namespace cureduce
