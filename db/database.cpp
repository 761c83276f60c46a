#include "db/database.h"

#include "db/database_lock.h"
#include "db/schema.h"
#include "db/spare_journal.h"
#include "db/stored_paths.h"
#include "support/descriptor.h"

#include <fcntl.h>
#include <llvm/ADT/STLExtras.h>
#include <sqlite3.h>

namespace cureduce {
namespace {

/// "cure", in the file's header.
constexpr int applicationId = 0x63757265;
constexpr std::uintmax_t headerBytes = 100;
constexpr int busyMilliseconds = 60'000;
constexpr std::string_view failurePrefix = "cannot use the database ";

/// SQLite would wait for ever on a pipe, and takes a file of one byte for an empty database.
void requirePlausibleFile(const fs::path& path) {
  std::error_code absent;
  if (!fs::exists(path, absent))
    return;
  if (!fs::is_regular_file(path) || (!fs::is_empty(path) && fs::file_size(path) < headerBytes))
    failOnDatabase(path, ExitStatus::BadInput, "file is not a database");
}

ExitStatus statusOf(int systemError) {
  return llvm::is_contained({ENOSPC, EDQUOT, EMFILE, ENFILE}, systemError) ? ExitStatus::Lacking
                                                                           : ExitStatus::BadInput;
}

bool lacksRoom(const SQLite::Exception& error, int systemError) {
  return error.getErrorCode() == SQLITE_FULL || systemError == ENOSPC || systemError == EDQUOT;
}

ExitStatus statusOf(const SQLite::Exception& error, int systemError) {
  switch (error.getErrorCode()) {
  case SQLITE_FULL:
  case SQLITE_IOERR:
  case SQLITE_BUSY:
  case SQLITE_PROTOCOL:
  case SQLITE_NOMEM:
    return ExitStatus::Lacking;
  case SQLITE_CANTOPEN:
    return statusOf(systemError);
  case SQLITE_CORRUPT:
  case SQLITE_NOTADB:
  case SQLITE_PERM:
  case SQLITE_READONLY:
    return ExitStatus::BadInput;
  default:
    return ExitStatus::Internal;
  }
}

} // namespace

fs::path defaultDatabasePath() {
  if (const char* state = std::getenv("XDG_STATE_HOME"); state != nullptr && *state != '\0')
    return fs::path(state) / "cureduce/history.db";
  if (const char* home = std::getenv("HOME"))
    return fs::path(home) / ".local/state/cureduce/history.db";
  fail(ExitStatus::BadInput, "neither XDG_STATE_HOME nor HOME is set: name a database with --db");
}

bool blamesDatabase(const Error& error) {
  return std::string_view(error.what()).starts_with(failurePrefix);
}

void failOnDatabase(const fs::path& path, ExitStatus status, std::string_view reason) {
  fail(status, "{}{}: {}", failurePrefix, path.string(), reason);
}

void failOnDatabase(const fs::path& path, int systemError) {
  failOnDatabase(path, statusOf(systemError), std::strerror(systemError));
}

Database::Database(const fs::path& path, OnFullDisk onFullDisk)
    : path_(fs::absolute(path)), onFullDisk_(onFullDisk) {
  requirePlausibleFile(path_);
  std::error_code error;
  if (!fs::create_directories(path_.parent_path(), error) && error)
    failOnDatabase(path_, error.value());
  // The path may be a link to a file that is yet to be made.
  if (!fs::exists(path_, error) &&
      Descriptor(open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0644)).number() < 0)
    failOnDatabase(path_, errno);
  realPath_ = fs::canonical(path_, error);
  if (error)
    failOnDatabase(path_, error.value());
  folder_ = realPath_.parent_path();
  migrate();
  // For its removal of what killed processes have left.
  livingClaims(realPath_, "");
}

void Database::configure(SQLite::Database& sqlite, Access access) const {
  // Release 1.0 used a write-ahead log. In exclusive mode SQLite reads it without shared memory.
  // The first write merges it into the file, while a reader leaves it as it is.
  std::error_code absent;
  sqlite3_db_config(
      sqlite.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE,
      access == Access::Read && fs::exists(realPath_.string() + "-wal", absent) ? 1 : 0, nullptr);
  sqlite.exec("PRAGMA locking_mode = EXCLUSIVE");
  definePathFunctions(sqlite, folder_);
  if (access == Access::Read)
    return;
  // Truncating leaves the link to a spare journal in place.
  sqlite.exec(access == Access::Write
                  ? "PRAGMA journal_mode = DELETE"
                  : "PRAGMA journal_mode = TRUNCATE; PRAGMA temp_store = MEMORY");
  sqlite.exec("PRAGMA locking_mode = NORMAL; PRAGMA synchronous = NORMAL; "
              "PRAGMA secure_delete = FAST; PRAGMA foreign_keys = ON");
  if (sqlite.execAndGet("PRAGMA page_count").getInt() == 0)
    sqlite.exec("PRAGMA auto_vacuum = FULL");
}

void Database::connect(Access access, Use use) {
  const std::scoped_lock oneThread(mutex_);
  for (;;) {
    const DatabaseLock lock(realPath_);
    requireJournalAtHand(realPath_);
    std::optional<SpareJournal> spare;
    if (access == Access::WriteOnFullDisk)
      spare.emplace(realPath_);
    // Closing it rolls back what was not committed.
    std::optional<SQLite::Database> sqlite;
    try {
      configure(sqlite.emplace(realPath_.string(), SQLite::OPEN_READWRITE, busyMilliseconds),
                access);
      use(*sqlite);
      if (access != Access::Read || !lock.isLost())
        return;
    } catch (const SQLite::Exception& error) {
      const int systemError = sqlite ? sqlite3_system_errno(sqlite->getHandle()) : errno;
      if (lock.isLost())
        continue;
      if (access != Access::Write || onFullDisk_ == OnFullDisk::Fail ||
          !lacksRoom(error, systemError))
        failOnDatabase(path_, statusOf(error, systemError), error.what());
      access = Access::WriteOnFullDisk;
    }
  }
}

void Database::transact(Access access, Use work) {
  connect(access, [&](SQLite::Database& sqlite) {
    sqlite.exec(access == Access::Read ? "BEGIN" : "BEGIN IMMEDIATE");
    work(sqlite);
    sqlite.exec("COMMIT");
  });
}

void Database::migrate() {
  const std::size_t newest = firstSchemaVersion + migrations().size() - 1;
  const auto pendingSteps = [&](SQLite::Database& sqlite) {
    const int owner = sqlite.execAndGet("PRAGMA application_id").getInt();
    const std::size_t version = sqlite.execAndGet("PRAGMA user_version").getUInt();
    if (owner == 0 && version == 0 &&
        sqlite.execAndGet("SELECT count(*) FROM sqlite_schema").getInt() == 0)
      return migrations();
    if (owner != applicationId)
      fail(ExitStatus::BadInput, "{} is another program's database", path_.string());
    if (version < firstSchemaVersion)
      fail(ExitStatus::BadInput,
           "{} is from before release 1.0 (schema {}), and cannot be read; name another with --db",
           path_.string(), version);
    if (version > newest)
      fail(ExitStatus::BadInput,
           "{} was written by a newer cureduce (schema {}; this one knows up to {})",
           path_.string(), version, newest);
    return migrations().last(newest - version);
  };
  if (read(pendingSteps).empty())
    return;
  write([&](SQLite::Database& sqlite) {
    for (const char* step : pendingSteps(sqlite))
      sqlite.exec(step);
    sqlite.exec(
        fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", applicationId, newest));
  });
}

void Database::compact() {
  connect(Access::Write, [](SQLite::Database& sqlite) {
    if (sqlite.execAndGet("PRAGMA auto_vacuum").getInt() == 0)
      sqlite.tryExec("PRAGMA auto_vacuum = FULL; VACUUM");
  });
}

} // namespace cureduce
