#include "reducer/queue/entry_folder.h"

#include "db/database.h"
#include "db/queue/runner_access.h"
#include "output/output_folder.h"

namespace cureduce {
namespace {

class EntryFolders : public testing::Test {
protected:
  /// A queue whose first entry is called "bug", and has been triaged.
  struct Night {
    Night(const fs::path& home, const std::string& name)
        : results(home / "results"), database(home / (name + ".db")) {
      queue.add({.casePath = "/bug"}, name, {{"kernel.cu", name}, {"original/src/k.cu", name}});
      assignment = access.claim(Task::Triage, true).value();
      assignment.entry.output = EntryFolder::plannedResult(assignment, results);
      access.settle(1, {TaskOutcome::Next::Reduce, {}, assignment.entry.output});
    }

    /// Writes what a reduction would, and returns the entry's folder.
    fs::path reduce(bool resume = false) {
      const EntryFolder folder(assignment, results);
      fs::create_directories(folder.original() / "src");
      writeFile(folder.original() / "src/k.cu", assignment.entry.digest);
      folder.prepare("setup", resume);
      OutputFolder(folder.result(), assignment.entry.digest)
          .publish({{"kernel.cu", assignment.entry.digest}, {"ticket.md", "ticket"}});
      assignment.entry.output = folder.result();
      if (access.claim(Task::Reduce, true))
        access.settle(1, {TaskOutcome::Next::Done, {}, folder.result()});
      return folder.result().parent_path();
    }

    std::vector<fs::path> remove() { return removeFoldersOf(queue.remove({1})); }

    const fs::path results;
    Database database;
    Queue queue{database};
    RunnerAccess access{database};
    Assignment assignment;
  };

  std::set<std::string> files() const {
    std::set<std::string> found;
    for (const fs::path& file : fs::recursive_directory_iterator(home / "results"))
      if (fs::is_regular_file(file) && !file.filename().string().starts_with('.'))
        found.insert(file.lexically_relative(home / "results").string() + "=" + readFile(file));
    return found;
  }

  const TemporaryFolder folder;
  const fs::path home = fs::canonical(folder.path());
  Night monday{home, "monday"};
  Night tuesday{home, "tuesday"};
};

TEST_F(EntryFolders, OfTwoQueuesStayApart) {
  EXPECT_EQ(monday.reduce().filename(), "1-bug");
  const std::set<std::string> mondays = files();
  EXPECT_EQ(tuesday.reduce().filename(), "1-bug-2");
  EXPECT_EQ(tuesday.reduce().filename(), "1-bug-2");
  EXPECT_THAT(tuesday.remove(), testing::IsEmpty());
  EXPECT_EQ(files(), mondays);
  monday.remove();
  EXPECT_TRUE(fs::is_empty(home / "results"));
}

TEST_F(EntryFolders, ThatWereOnlyPlannedAreNotRemoved) {
  const fs::path taken = monday.reduce();
  // As release 1.0 left it.
  fs::remove(taken / ".cureduce-entry.json");
  const std::set<std::string> mondays = files();
  tuesday.remove();
  EXPECT_EQ(files(), mondays);
}

TEST_F(EntryFolders, KeepWhatTheUserAddedOrEditedThroughRetryAndRemoval) {
  const fs::path own = monday.reduce();
  writeFile(own / "result/notes", "mine");
  monday.reduce(true);
  EXPECT_TRUE(fs::exists(own / "result/notes"));
  monday.reduce();
  writeFile(own / "result/ticket.md", "edited");
  writeFile(own / "original/src/k.cu", "patched");
  monday.reduce(true);
  writeFile(own / "result/kernel.cu", "shorter");
  EXPECT_EQ(monday.remove(), std::vector{own});
  EXPECT_THAT(files(), testing::ElementsAre("1-bug/kept-1-original/src/k.cu=patched",
                                            "1-bug/kept-1-result/notes=mine",
                                            "1-bug/kept-2-result/kernel.cu=monday",
                                            "1-bug/kept-2-result/ticket.md=edited",
                                            "1-bug/result/kernel.cu=shorter"));
}

TEST_F(EntryFolders, OfADuplicateLoseOnlyAnUneditedTicket) {
  const fs::path ticket = monday.reduce() / "result/ticket.md";
  QueueEntry duplicate = monday.assignment.entry;
  duplicate.duplicateOf = 7;
  writeFile(ticket, "edited");
  dropSecondTicket(duplicate);
  EXPECT_TRUE(fs::exists(ticket));
  writeFile(ticket, "ticket");
  dropSecondTicket(duplicate);
  EXPECT_FALSE(fs::exists(ticket));
}

} // namespace
} // namespace cureduce
