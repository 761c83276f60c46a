// Gives one thread, of all processes on all hosts, the use of a database.
//
// The thread makes a claim and then looks for others. Of two that do so at once, at least one sees
// the other and steps back. SQLite still takes its own locks where the file system has them, which
// keeps other programs such as `sqlite3` safe.
//
// Another host takes over from a holder that has stood still for half a minute. Should that holder
// wake up, SQLite's writes fail in it. Only a write that was under way when it stopped gets
// through.
#pragma once

#include "db/claim.h"

#include <optional>

namespace cureduce {

class DatabaseLock {
public:
  /// `database` is without links. Throws `Lacking` where one holder keeps it for a minute.
  explicit DatabaseLock(const fs::path& database,
                        std::chrono::seconds lease = std::chrono::seconds(30));
  DatabaseLock(const DatabaseLock&) = delete;
  DatabaseLock& operator=(const DatabaseLock&) = delete;
  ~DatabaseLock();

  /// Whether another may hold it by now.
  bool isLost() const { return claim_->hasLapsed(); }

private:
  std::optional<Claim> claim_;
};

} // namespace cureduce
