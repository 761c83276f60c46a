// The SQLite file: opening it, its transactions, and bringing its schema up to date.
//
// It works in the same way on local and on network file systems. A transaction holds a
// `DatabaseLock`, and opens the file anew, as only that makes NFS show what other hosts wrote.
// SQLite's write-ahead log needs memory that all users share, so the rollback journal is used.
#pragma once

#include "support/error.h"
#include "support/files.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <mutex>

namespace cureduce {

/// $XDG_STATE_HOME/cureduce/history.db
fs::path defaultDatabasePath();

/// Whether an error came from SQLite.
bool blamesDatabase(const Error& error);

/// Throws such an error, for a reason or for a value of `errno`.
[[noreturn]] void failOnDatabase(const fs::path& path, ExitStatus status, std::string_view reason);
[[noreturn]] void failOnDatabase(const fs::path& path, int systemError);

/// Several threads, processes and hosts may use it at once.
class Database {
public:
  /// `Write` is for the commands that make room. They then use a `SpareJournal`.
  enum class OnFullDisk { Fail, Write };

  /// Creates the file and its folder. A database with an unknown schema, or of another program, is
  /// refused and left untouched.
  explicit Database(const fs::path& path, OnFullDisk onFullDisk = OnFullDisk::Fail);

  const fs::path& path() const { return path_; }
  /// Without links.
  const fs::path& realPath() const { return realPath_; }

  /// Runs `work(SQLite::Database&)` in one transaction, and turns SQLite's errors into ours. The
  /// work may be rolled back and run again, so it should change nothing but the database.
  template <class Work>
  auto write(Work work) {
    return inTransaction(Access::Write, work);
  }
  template <class Work>
  auto read(Work work) {
    return inTransaction(Access::Read, work);
  }

  /// A database gives the space of deleted rows back at each commit. This converts one of release
  /// 1.0, which does not, if there is room for a second copy.
  void compact();

private:
  enum class Access { Read, Write, WriteOnFullDisk };
  using Use = llvm::function_ref<void(SQLite::Database&)>;

  template <class Work>
  auto inTransaction(Access access, Work& work) {
    using Result = std::invoke_result_t<Work&, SQLite::Database&>;
    if constexpr (std::is_void_v<Result>) {
      transact(access, work);
    } else {
      Result result{};
      transact(access, [&](SQLite::Database& sqlite) { result = work(sqlite); });
      return result;
    }
  }

  void transact(Access access, Use work);
  /// Lends a connection, under the lock.
  void connect(Access access, Use use);
  void configure(SQLite::Database& sqlite, Access access) const;
  void migrate();

  const fs::path path_;
  const OnFullDisk onFullDisk_;
  fs::path realPath_;
  fs::path folder_;
  std::mutex mutex_;
};

/// A statement with its parameters bound. Unsigned numbers are stored as SQLite's signed ones.
template <class... Values>
SQLite::Statement prepare(SQLite::Database& sqlite, const std::string& sql,
                          const Values&... values) {
  SQLite::Statement statement(sqlite, sql);
  int index = 0;
  [[maybe_unused]] const auto bind = [&]<class Value>(const Value& value) {
    if constexpr (std::is_integral_v<Value>)
      statement.bind(++index, static_cast<std::int64_t>(value));
    else
      statement.bind(++index, value);
  };
  (bind(values), ...);
  return statement;
}

void execute(SQLite::Database& sqlite, const std::string& sql, const auto&... values) {
  prepare(sqlite, sql, values...).exec();
}

} // namespace cureduce
