#include "db/database.h"

#include "db/schema.h"

#include <sqlite3.h>

namespace cureduce {
namespace {

/// "cure", in the file's header.
constexpr int applicationId = 0x63757265;
constexpr int busyMilliseconds = 60'000;

} // namespace

fs::path defaultDatabasePath() {
  if (const char* state = std::getenv("XDG_STATE_HOME"); state != nullptr && *state != '\0')
    return fs::path(state) / "cureduce/history.db";
  if (const char* home = std::getenv("HOME"))
    return fs::path(home) / ".local/state/cureduce/history.db";
  fail(ExitStatus::BadInput, "neither XDG_STATE_HOME nor HOME is set: name a database with --db");
}

Database::Database(const fs::path& path) : path_(fs::absolute(path)) {
  std::error_code reportedOnOpening;
  fs::create_directories(path_.parent_path(), reportedOnOpening);
  try {
    sqlite_.emplace(path_.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, busyMilliseconds);
    migrate();
    // Readers then never block a run, and a commit survives a killed process with no wait for the
    // disk. Where another process is switching the mode just now, its switch serves both.
    sqlite_->tryExec("PRAGMA journal_mode = WAL");
    sqlite_->exec("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON");
  } catch (...) {
    rollBackAndRethrow();
  }
}

void Database::migrate() {
  const auto pendingSteps = [&](SQLite::Database& sqlite) {
    const bool empty = sqlite.execAndGet("SELECT count(*) FROM sqlite_schema").getInt() == 0;
    if (!empty && sqlite.execAndGet("PRAGMA application_id").getInt() != applicationId)
      fail(ExitStatus::BadInput, "{} is another program's database", path_.string());
    const std::size_t version = empty ? 0 : sqlite.execAndGet("PRAGMA user_version").getUInt();
    if (version > migrations().size())
      fail(ExitStatus::BadInput,
           "{} was written by a newer cureduce (schema {}; this one knows up to {})",
           path_.string(), version, migrations().size());
    return migrations().subspan(version);
  };
  if (read(pendingSteps).empty())
    return;
  write([&](SQLite::Database& sqlite) {
    for (const char* step : pendingSteps(sqlite))
      sqlite.exec(step);
    sqlite.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", applicationId,
                            migrations().size()));
  });
}

void Database::compact() {
  const std::scoped_lock lock(mutex_);
  try {
    sqlite_->exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
  } catch (...) {
    rollBackAndRethrow();
  }
}

void Database::rollBackAndRethrow() {
  if (sqlite_)
    sqlite_->tryExec("ROLLBACK");
  try {
    throw;
  } catch (const SQLite::Exception& error) {
    const int code = error.getErrorCode();
    const ExitStatus status =
        code == SQLITE_FULL || code == SQLITE_IOERR || code == SQLITE_BUSY ? ExitStatus::Lacking
        : code == SQLITE_ERROR || code == SQLITE_CONSTRAINT                ? ExitStatus::Internal
                                                                           : ExitStatus::BadInput;
    fail(status, "cannot use the database {}: {}", path_.string(), error.what());
  }
}

} // namespace cureduce
