// Keeps SQLite's journal in /dev/shm, for a command that must make room on a full disk.
//
// A link takes the journal's place beside the database, and needs no room. So if the command is
// killed during its commit, the next command on this host finds the journal and undoes the commit.
#pragma once

#include "support/files.h"

namespace cureduce {

/// Lives within a `DatabaseLock`, and longer than the connection.
class SpareJournal {
public:
  /// `database` is without links.
  explicit SpareJournal(const fs::path& database);
  SpareJournal(const SpareJournal&) = delete;
  SpareJournal& operator=(const SpareJournal&) = delete;
  ~SpareJournal();

private:
  const fs::path link_;
};

/// Throws `Lacking` where a killed command has left a spare journal that this host does not have.
void requireJournalAtHand(const fs::path& database);

/// `open` and `unlink` for SQLite, which by itself follows no link to a journal.
int openWithSpareJournal(const char* path, int flags, int mode);
int unlinkWithSpareJournal(const char* path);

} // namespace cureduce
