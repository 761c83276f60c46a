#include "db/database.h"
#include "db/database_lock.h"
#include "db/history.h"
#include "tests/helpers/without_locks.h"

#include <csignal>
#include <future>
#include <sys/wait.h>

namespace cureduce {
namespace {

using namespace std::chrono_literals;

class SharedFile : public testing::Test {
protected:
  /// As a process on another host leaves it.
  fs::path addForeignClaim(const std::string& purpose, std::chrono::seconds untouched) const {
    const fs::path file = fmt::format("{}-claim.{}.elsewhere.1.1.30.1", path.string(), purpose);
    writeFile(file, "");
    fs::last_write_time(file, fs::last_write_time(file) - untouched);
    return file;
  }

  std::set<fs::path> filesBeside() const {
    return {fs::directory_iterator(path.parent_path()), {}};
  }

  static int number(SQLite::Database& sqlite) {
    return sqlite.execAndGet("SELECT number FROM last_runner").getInt();
  }

  /// Each thread has a `Database` of its own, as a process would.
  void countInThreads(int threads, int times) const {
    std::vector<std::future<void>> counters(threads);
    for (std::future<void>& counter : counters)
      counter = std::async(std::launch::async, [&] {
        Database database(path);
        for (int time = 0; time < times; ++time)
          database.write([](SQLite::Database& sqlite) {
            prepare(sqlite, "UPDATE last_runner SET number = ?", number(sqlite) + 1).exec();
          });
      });
    for (std::future<void>& counter : counters)
      EXPECT_NO_THROW(counter.get());
  }

  const TemporaryFolder folder;
  const fs::path path = fs::canonical(folder.path()) / "history.db";
};

TEST_F(SharedFile, LosesNoWriteOfProcessesWhoseLocksAreMissingOrLocal) {
  for (const unsigned error : {ENOSYS, ENOLCK, 0}) {
    fs::remove(path);
    withoutLocks(error, [&] {
      std::array<pid_t, 3> children{};
      for (pid_t& child : children)
        if (child = fork(); child == 0) {
          countInThreads(2, 10);
          std::_Exit(0);
        }
      for (const pid_t child : children)
        waitpid(child, nullptr, 0);
    });
    EXPECT_EQ(Database(path).read(number), 60) << error;
    EXPECT_EQ(filesBeside(), std::set{path});
  }
}

TEST_F(SharedFile, IsWholeAndFreeAfterAWriterWithoutLocksWasKilled) {
  Database database(path);
  const std::string before = readFile(path);
  withoutLocks(ENOSYS, [&] {
    if (const pid_t child = fork(); child != 0)
      waitpid(child, nullptr, 0);
    else
      database.write([](SQLite::Database& sqlite) {
        sqlite.exec("PRAGMA cache_size = 1; UPDATE last_runner SET number = 7; "
                    "INSERT INTO contents VALUES ('large', zeroblob(500000))");
        raise(SIGKILL);
      });
    EXPECT_TRUE(readFile(path) != before);
    EXPECT_EQ(database.read(number), 0);
  });
  EXPECT_TRUE(readFile(path) == before);
  EXPECT_EQ(filesBeside(), std::set{path});
}

TEST_F(SharedFile, WaitsForAnotherHostUnlessThatHasFallenSilent) {
  Database database(path);
  addForeignClaim("lock", 0s);
  auto reading = std::async(std::launch::async, [&] { return database.read(number); });
  EXPECT_EQ(reading.wait_for(100ms), std::future_status::timeout);
  const fs::path silent = addForeignClaim("lock", 40s);
  EXPECT_EQ(reading.get(), 0);
  EXPECT_FALSE(fs::exists(silent));
}

TEST_F(SharedFile, TakesNoWriteFromAHolderWhoseLockHasRunOut) {
  const Database created(path);
  const std::string before = readFile(path);
  const DatabaseLock lock(path, 0s);
  SQLite::Database sqlite(path.string(), SQLite::OPEN_READWRITE);
  EXPECT_THROW(sqlite.exec("UPDATE last_runner SET number = 7"), SQLite::Exception);
  EXPECT_TRUE(readFile(path) == before);
}

TEST_F(SharedFile, AClaimIsRenewedAndOnItsOwnMachineOutlivesItsLease) {
  const Claim claim(path, "work", 1s);
  const auto longAgo = fs::last_write_time(claim.path()) - 1h;
  fs::last_write_time(claim.path(), longAgo);
  EXPECT_TRUE(livingClaims(path, "work").contains("work"));
  for (int look = 0; look < 3000 && fs::last_write_time(claim.path()) == longAgo; ++look)
    std::this_thread::sleep_for(10ms);
  EXPECT_NE(fs::last_write_time(claim.path()), longAgo);
}

TEST_F(SharedFile, WithTheLogOfAKilledReleaseOpensWholeAndThenNeedsNoLog) {
  const TemporaryFolder elsewhere;
  const fs::path live = elsewhere.path() / "live.db";
  const Database created(live);
  SQLite::Database old(live.string(), SQLite::OPEN_READWRITE);
  old.exec("PRAGMA journal_mode = WAL; UPDATE last_runner SET number = 7");
  for (const char* suffix : {"", "-wal"})
    fs::copy(live.string() + suffix, path.string() + suffix);

  withoutLocks(ENOSYS, [&] {
    Database database(path);
    EXPECT_EQ(database.read(number), 7);
    History(database).beginRun({});
    EXPECT_EQ(database.read(number), 7);
  });
  EXPECT_EQ(filesBeside(), std::set{path});
  EXPECT_EQ(SQLite::Database(path.string()).execAndGet("PRAGMA journal_mode").getString(),
            "delete");
}

TEST_F(SharedFile, PruningLeavesTheRunsThatAreUnderWay) {
  Database database(path);
  History history(database);
  for (const char* output : {"live", "ended"})
    history.beginRun({.output = path.parent_path() / output});
  std::unique_ptr<Claim> underWay = history.keepRunsInto(path.parent_path() / "live");
  EXPECT_EQ(history.prune(1), 1);
  EXPECT_TRUE(history.lastRunInto(path.parent_path() / "live"));
  underWay.reset();
  EXPECT_EQ(history.prune(1), 1);
}

} // namespace
} // namespace cureduce
