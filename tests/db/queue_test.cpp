#include "db/database.h"
#include "db/history.h"
#include "db/queue/queue.h"
#include "db/queue/runner_access.h"

namespace cureduce {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using enum TaskOutcome::Next;

TaskOutcome bug(TaskOutcome::Next next, const std::string& program, const std::string& cure = "") {
  TaskOutcome outcome{next, {.verdict = "miscompile", .program = program}, "/queue/" + program};
  if (next != Reduce)
    outcome.reproducer = {{"kernel.cu", "reduced " + program}};
  if (next == Done)
    outcome.result.traits = {{"cured by", cure}};
  return outcome;
}

class QueueFile : public testing::Test {
protected:
  EntryId add(const std::string& name, std::int64_t priority = 0) {
    return queue.add({.casePath = name, .priority = priority}, name, {{"kernel.cu", name}}).id;
  }

  static EntryId claim(RunnerAccess& access, Task task, bool alone = true) {
    const std::optional<Assignment> assignment = access.claim(task, alone);
    return assignment ? assignment->entry.id : 0;
  }

  /// Takes a new entry all the way.
  EntryId reduceBug(const std::string& name, const std::string& cure,
                    const std::string& setup = "") {
    const EntryId id = add(name);
    RunnerAccess access(database);
    access.settle(claim(access, Task::Triage), bug(Reduce, name));
    TaskOutcome outcome = bug(Done, name, cure);
    outcome.result.setup = setup;
    access.settle(claim(access, Task::Reduce), outcome);
    return id;
  }

  void dieOverTheNextEntry() {
    RunnerAccess access(database);
    ASSERT_NE(claim(access, Task::Triage), 0);
  }

  QueueEntry entry(EntryId id) {
    const std::vector<QueueEntry> entries = queue.entries();
    return *std::ranges::find(entries, id, &QueueEntry::id);
  }

  int contents() {
    return database.read([](SQLite::Database& sqlite) {
      return sqlite.execAndGet("SELECT count(*) FROM contents").getInt();
    });
  }

  const TemporaryFolder folder;
  Database database{folder.path() / "history.db"};
  Queue queue{database};
};

TEST_F(QueueFile, AddsTheSameContentOnce) {
  EXPECT_TRUE(queue.add({.casePath = "a"}, "same", {{"kernel.cu", "text"}}).isNew);
  EXPECT_FALSE(
      queue.add({.casePath = "b", .trusted = true}, "same", {{"kernel.cu", "text"}}).isNew);
  ASSERT_EQ(queue.entries().size(), 1);
  EXPECT_TRUE(entry(1).trusted);
}

TEST_F(QueueFile, HandsOutEachEntryOnceByPriorityWithItsFiles) {
  const Files files{{"in.bin", std::string("\0\xff", 2)}};
  const EntryId low = add("low");
  const EntryId high = queue.add({.priority = 5}, "high", files).id;
  RunnerAccess first(database);
  RunnerAccess second(database);
  const Assignment assignment = *first.claim(Task::Triage, true);
  EXPECT_EQ(assignment.entry.id, high);
  EXPECT_EQ(unpacked<Assignment>(packed(assignment)).files, files);
  EXPECT_EQ(claim(second, Task::Triage), low);
  EXPECT_EQ(claim(second, Task::Triage), 0);
  EXPECT_THROW(second.settle(high, {}), Error);
}

TEST_F(QueueFile, AnEntryThatKeepsKillingRunnersFailsAfterATryAlone) {
  const EntryId id = add("killer");
  for (int death = 1; death < mostDeaths; ++death) {
    dieOverTheNextEntry();
    EXPECT_EQ(entry(id).state, EntryState::Queued);
  }
  RunnerAccess busy(database);
  EXPECT_EQ(claim(busy, Task::Triage, false), 0);
  dieOverTheNextEntry();
  EXPECT_EQ(entry(id).state, EntryState::Failed);
  EXPECT_THAT(entry(id).result.message, HasSubstr("the runner died 5 times"));

  EXPECT_THAT(queue.retry({id}), ElementsAre(id));
  EXPECT_EQ(claim(busy, Task::Triage, false), id);
}

TEST_F(QueueFile, NeitherProgressNorACleanStopCountsAsADeath) {
  const EntryId id = add("slow");
  for (int night = 0; night < 2 * mostDeaths; ++night) {
    RunnerAccess access(database);
    access.release(claim(access, Task::Triage));
    access.noteProgress(claim(access, Task::Triage));
  }
  EXPECT_EQ(entry(id).state, EntryState::Queued);
}

TEST_F(QueueFile, ACaseWhoseTimeIsUpWaitsForTheNextRun) {
  const EntryId id = add("long");
  RunnerAccess tonight(database);
  RunnerAccess beside(database);
  tonight.settle(claim(tonight, Task::Triage), bug(Reduce, "p"));
  tonight.settle(claim(tonight, Task::Reduce), bug(Resume, "p"));
  EXPECT_EQ(entry(id).ticket, "/queue/p");
  EXPECT_EQ(claim(tonight, Task::Reduce), 0);
  EXPECT_EQ(claim(beside, Task::Reduce), 0);
  RunnerAccess tomorrow(database);
  EXPECT_EQ(claim(tomorrow, Task::Reduce), id);
}

TEST_F(QueueFile, GroupsOnlyEntriesWithEqualTraits) {
  const EntryId first = reduceBug("a", "volatile");
  EXPECT_EQ(entry(reduceBug("b", "noinline")).duplicateOf, std::nullopt);
  const QueueEntry duplicate = entry(reduceBug("c", "volatile"));
  EXPECT_EQ(duplicate.duplicateOf, first);
  EXPECT_EQ(duplicate.ticket, "/queue/a");
}

TEST_F(QueueFile, GroupsEntriesOfWhichOneHasAllTheOthersWrongInstructions) {
  const auto groupOf = [&](const std::string& instructions) {
    const EntryId id = add(instructions);
    RunnerAccess access(database);
    access.settle(claim(access, Task::Triage), bug(Reduce, instructions));
    TaskOutcome done = bug(Done, instructions);
    done.result.traits.push_back({std::string(instructionsTrait), instructions});
    access.settle(claim(access, Task::Reduce), done);
    return entry(id).duplicateOf.value_or(id);
  };
  const EntryId first = groupOf("PRMT, SEL");
  EXPECT_EQ(groupOf("MOV, PRMT, SEL"), first);
  EXPECT_EQ(groupOf("SEL"), first);
  EXPECT_EQ(groupOf("none"), first);
  EXPECT_NE(groupOf("LOP3, SEL"), first);
}

TEST_F(QueueFile, GroupsUnlikeResultsThatShareAnIntrinsicOrNestAndShareAnInstruction) {
  const auto groupOf = [&](const std::string& operations, const std::string& instructions,
                           const std::string& flags = "-G") {
    const std::string name = operations + instructions + flags;
    const EntryId id = add(std::to_string(std::hash<std::string>()(name)));
    RunnerAccess access(database);
    access.settle(claim(access, Task::Triage), bug(Reduce, name));
    TaskOutcome done = bug(Done, name);
    done.result.traits = {{"cured by flags", flags},
                          {std::string(operationsTrait), operations},
                          {std::string(instructionsTrait), instructions}};
    access.settle(claim(access, Task::Reduce), done);
    return entry(id).duplicateOf.value_or(id);
  };
  const EntryId product = groupOf("* >> __mul24", "shr.u32");
  EXPECT_EQ(groupOf("* __mul24 min", "min.u32"), product);
  EXPECT_NE(groupOf("* >> __mul24", "shr.u32", "-G, -Xptxas=-O0"), product);
  EXPECT_NE(groupOf("* + __umulhi", "none"), product);

  const EntryId maximum = groupOf("* - max", "VIMNMX3");
  EXPECT_EQ(groupOf("* - < if min", "IADD3, VIMNMX3"), maximum);
  EXPECT_NE(groupOf("* - for max", "SEL"), maximum);
  EXPECT_NE(groupOf("* / max", "VIMNMX3"), maximum);
  const EntryId sum = groupOf("* ++ += - for short", "sub.s16");
  EXPECT_EQ(groupOf("* + - < for short", "sub.s16"), sum);
  EXPECT_NE(groupOf("* - <= for short", "sub.s16"), sum);
  const EntryId barrier = groupOf("* % __shared__ __syncthreads", "LDS");
  EXPECT_NE(groupOf("* ^ __shared__ __syncthreads", "STS"), barrier);
}

TEST_F(QueueFile, AFixedGroupHidesNoBugOfAnotherCompiler) {
  const EntryId first = reduceBug("a", "volatile", "old");
  RunnerAccess access(database);
  TaskOutcome fixed{Done, access.claim(Task::Recheck, true)->entry.result};
  fixed.result.standing = Standing::Fixed;
  access.settle(first, fixed);
  EXPECT_EQ(claim(access, Task::Recheck), 0);
  EXPECT_EQ(entry(reduceBug("b", "volatile", "new")).duplicateOf, std::nullopt);
  EXPECT_EQ(entry(reduceBug("c", "volatile", "old")).duplicateOf, first);
}

TEST_F(QueueFile, ADuplicateThatOutlivesItsGroupsFixLeavesIt) {
  const std::array ids{reduceBug("a", "x"), reduceBug("b", "x"), reduceBug("c", "x")};
  RunnerAccess access(database);
  while (const std::optional<Assignment> assignment = access.claim(Task::Recheck, true)) {
    TaskOutcome outcome{Done, assignment->entry.result};
    outcome.result.standing =
        assignment->entry.id == ids[1] ? Standing::StillFailing : Standing::Fixed;
    outcome.result.standingSetup = "new";
    access.settle(assignment->entry.id, outcome);
  }
  EXPECT_EQ(entry(ids[1]).duplicateOf, std::nullopt);
  EXPECT_EQ(entry(ids[2]).duplicateOf, ids[0]);
}

TEST_F(QueueFile, OfTheCopiesOfAProgramOnlyOneIsReduced) {
  const std::array ids{add("a"), add("b"), add("c")};
  RunnerAccess access(database);
  access.settle(claim(access, Task::Triage), bug(Reduce, "p"));
  access.settle(claim(access, Task::Triage), bug(Reduce, "p"));
  EXPECT_EQ(claim(access, Task::Reduce), ids[0]);
  EXPECT_EQ(claim(access, Task::Reduce), 0);
  EXPECT_EQ(access.settle(ids[0], bug(Done, "p")).size(), 2);
  access.settle(claim(access, Task::Triage), bug(Reduce, "p"));
  EXPECT_EQ(entry(ids[1]).duplicateOf, ids[0]);
  EXPECT_EQ(entry(ids[2]).duplicateOf, ids[0]);
  EXPECT_EQ(queue.unfinished(), 0);
}

TEST_F(QueueFile, AGroupKeepsItsTicketUntilItsLastEntryGoes) {
  const std::array ids{reduceBug("a", "x"), reduceBug("b", "x"), reduceBug("c", "x")};
  EXPECT_THAT(queue.remove({ids[0]}).folders, IsEmpty());
  EXPECT_EQ(entry(ids[1]).duplicateOf, std::nullopt);
  EXPECT_EQ(entry(ids[2]).duplicateOf, ids[1]);
  EXPECT_THAT(queue.remove({ids[1], ids[2]}).folders,
              ElementsAre("/queue/a", "/queue/b", "/queue/c"));
  EXPECT_EQ(contents(), 0);
}

TEST_F(QueueFile, LeavesAnEntryThatARunnerHolds) {
  const EntryId id = add("busy");
  RunnerAccess access(database);
  claim(access, Task::Triage);
  EXPECT_THAT(queue.remove({id}).ids, IsEmpty());
  EXPECT_THAT(queue.retry({id}), IsEmpty());
}

TEST_F(QueueFile, PruningKeepsSnapshotsAndTheRunsThatWillBeResumed) {
  reduceBug("finished", "x");
  add("unfinished");
  RunnerAccess access(database);
  access.settle(claim(access, Task::Triage), bug(Reduce, "unfinished"));
  History history(database);
  history.beginRun({.output = "/queue/finished"});
  const RunId kept = history.beginRun({.output = "/queue/unfinished"});
  EXPECT_EQ(history.prune(1), 1);
  EXPECT_EQ(history.runs().front().id, kept);
  EXPECT_EQ(access.claim(Task::Reduce, true)->files.at("kernel.cu"), "unfinished");
}

} // namespace
} // namespace cureduce
