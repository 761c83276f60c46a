#include "db/database.h"
#include "db/history.h"

namespace cureduce {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class HistoryFile : public testing::Test {
protected:
  const TemporaryFolder folder;
  const fs::path path = folder.path() / "new folder/history.db";
  const Files files{{"kernel.cu", "'); DROP TABLE runs; --"},
                    {"in.bin", std::string("\0\xff", 2)},
                    {"empty.bin", ""}};
};

TEST_F(HistoryFile, GivesBackWhatWasRecorded) {
  {
    Database database(path);
    History history(database);
    const RunId run = history.beginRun({.casePath = "it's.toml", .output = "/out"});
    history.addStep(run, {0, "step-zero", 800, 256, 0.5}, files);
    history.addStep(run, {1, "remove-statement", 40, 1, 1.5}, {{"kernel.cu", "short"}});
    history.addCandidates(run, std::array{CandidateRecord{.verdict = "kept"}});
    history.endRun(run, true, "miscompile", "nvvm");
  }
  Database database(path);
  History history(database);
  const RunRecord run = history.lastRunInto("/out").value();
  EXPECT_EQ(std::tie(run.casePath, run.complete, run.verdict, run.tokensBefore, run.tokensAfter,
                     run.candidates),
            std::tuple("it's.toml", true, "miscompile", 800U, 40U, 1U));
  EXPECT_EQ(history.files(run.id, 0), files);
  EXPECT_EQ(history.candidates(run.id).at(0).verdict, "kept");
  EXPECT_THAT([&] { history.files(run.id, 2); }, ThrowsMessage<Error>(HasSubstr("no step 2")));
}

TEST_F(HistoryFile, PruningKeepsTheFilesThatNewerRunsShare) {
  Database database(path);
  History history(database);
  for (const std::int64_t started : {100, 200})
    history.addStep(history.beginRun({.started = started}), {}, files);
  EXPECT_EQ(history.prune(150), 1);
  EXPECT_EQ(history.runs().size(), 1);
  EXPECT_EQ(history.files(2, 0), files);
  history.prune(250);
  EXPECT_EQ(SQLite::Database(path.string()).execAndGet("SELECT count(*) FROM contents").getInt(),
            0);
}

TEST_F(HistoryFile, OfANewerReleaseIsRefusedUntouched) {
  {
    const Database created(path);
  }
  SQLite::Database(path.string(), SQLite::OPEN_READWRITE).exec("PRAGMA user_version = 999");
  const std::string before = readFile(path);
  EXPECT_THAT([&] { Database{path}; }, ThrowsMessage<Error>(HasSubstr("newer cureduce")));
  EXPECT_EQ(readFile(path), before);
}

TEST_F(HistoryFile, FromBeforeTheFirstReleaseIsRefusedUntouched) {
  {
    const Database created(path);
  }
  SQLite::Database(path.string(), SQLite::OPEN_READWRITE).exec("PRAGMA user_version = 3");
  const std::string before = readFile(path);
  EXPECT_THAT([&] { Database{path}; },
              ThrowsMessage<Error>(HasSubstr("before release 1.0 (schema 3)")));
  EXPECT_EQ(readFile(path), before);
}

TEST_F(HistoryFile, ThatIsNewHasTheSchemaOfOneFromTheFirstRelease) {
  const auto schemaOf = [](const fs::path& file) {
    return Database(file).read([](SQLite::Database& sqlite) {
      std::string schema = "version " + sqlite.execAndGet("PRAGMA user_version").getString();
      for (SQLite::Statement rows(sqlite, "SELECT sql FROM sqlite_schema ORDER BY name");
           rows.executeStep();)
        schema += "\n" + rows.getColumn(0).getString();
      return schema;
    });
  };
  const fs::path released = folder.path() / "released.db";
  fs::copy("tests/data/releases/1.0/history.db", released);
  EXPECT_THAT(schemaOf(released), testing::StartsWith("version 4\n"));
  EXPECT_EQ(schemaOf(path), schemaOf(released));
}

TEST_F(HistoryFile, OfANewerReleaseThatWasKilledKeepsItsLog) {
  const fs::path killed = folder.path() / "killed.db";
  {
    const Database created(path);
    SQLite::Database newer(path.string(), SQLite::OPEN_READWRITE);
    newer.exec("PRAGMA journal_mode = WAL; PRAGMA user_version = 999");
    fs::copy(path, killed);
    fs::copy(path.string() + "-wal", killed.string() + "-wal");
  }
  const auto bytes = [&] { return readFile(killed) + readFile(killed.string() + "-wal"); };
  const std::string before = bytes();
  EXPECT_THAT([&] { Database{killed}; }, ThrowsMessage<Error>(HasSubstr("newer cureduce")));
  EXPECT_TRUE(bytes() == before);
}

TEST_F(HistoryFile, TakesThePathsBeneathItsFolderAlongWhereItIsCopied) {
  const fs::path home = fs::canonical(folder.path()) / "new folder";
  const fs::path copy = fs::canonical(folder.path()) / "copy";
  {
    Database database(path);
    History(database).beginRun({.casePath = home.string() + "2/case", .output = home / "out"});
  }
  fs::copy(home, copy);
  Database database(copy / "history.db");
  EXPECT_FALSE(History(database).lastRunInto(home / "out"));
  EXPECT_EQ(History(database).lastRunInto(copy / "out").value().casePath, home.string() + "2/case");
}

TEST_F(HistoryFile, ListsManyCandidatesInOrderWhileOthersWrite) {
  Database database(path);
  History history(database);
  const RunId run = history.beginRun({});
  std::vector<CandidateRecord> candidates(5001);
  for (std::uint32_t number = 0; number < candidates.size(); ++number)
    candidates[number].edits = number;
  history.addCandidates(run, candidates);
  std::uint32_t seen = 0;
  history.forEachCandidate(run, [&](const CandidateRecord& candidate) {
    if (seen == 0)
      history.addCandidates(history.beginRun({}), std::span(&candidate, 1));
    EXPECT_EQ(candidate.edits, seen++);
  });
  EXPECT_EQ(seen, candidates.size());
}

TEST_F(HistoryFile, OfAnotherProgramIsRefusedUntouched) {
  const fs::path foreign = folder.path() / "foreign.db";
  for (const char* content :
       {"CREATE TABLE t (x)", "PRAGMA application_id = 7", "PRAGMA user_version = 1"}) {
    fs::remove(foreign);
    SQLite::Database(foreign.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE).exec(content);
    const std::string before = readFile(foreign);
    EXPECT_THAT([&] { Database{foreign}; }, ThrowsMessage<Error>(HasSubstr("another program")));
    EXPECT_EQ(readFile(foreign), before);
  }
}

TEST_F(HistoryFile, ThatIsNoDatabaseIsRefusedUntouched) {
  const fs::path other = folder.path() / "notes";
  for (const std::string& content : {std::string("\n"), std::string(200, 'x')}) {
    writeFile(other, content);
    EXPECT_THAT([&] { Database{other}; }, ThrowsMessage<Error>(HasSubstr("not a database")));
    EXPECT_EQ(readFile(other), content);
  }
  EXPECT_THAT([&] { Database{folder.path()}; }, ThrowsMessage<Error>(HasSubstr("not a database")));
}

} // namespace
} // namespace cureduce
