#include "tests/cli/queue_fixture.h"
#include "tests/helpers/without_locks.h"

namespace cureduce {
namespace {

using testing::HasSubstr;

class Runners : public QueueFixture {
protected:
  void addSmallCases(int count) const {
    for (int number = 0; number < count; ++number)
      addKernel(fmt::format("small{}", number), fmt::format("*out = {};", number));
  }

  std::string sql(const std::string& statements) const {
    return playground.shell(fmt::format("sqlite3 state/cureduce/history.db \"{}\"", statements))
        .out;
  }

  /// A runner that never gets past a kernel which holds 12345.
  const std::string stuckRunner = "HANG_ON=12345 cureduce queue run --toolkit $STAND_IN";
};

TEST_F(Runners, EndEachEntryOnceThoughTheyAreKilled) {
  addSmallCases(24);
  queue("add inbox");
  sql("CREATE TABLE endings (entry); CREATE TRIGGER ending AFTER UPDATE OF state ON entries "
      "WHEN new.state IN ('done', 'failed') BEGIN INSERT INTO endings VALUES (new.id); END");
  playground.shell(R"(
    RANDOM=1
    for seat in 0 1 2 3; do cureduce queue run -j1 & runners[seat]=$!; done
    for kill in 1 2 3 4; do
      sleep 0.$((RANDOM % 9 + 1)); seat=$((RANDOM % 4))
      jobs -rp | grep -qx ${runners[seat]} && kill -9 ${runners[seat]}
      cureduce queue run -j1 & runners[seat]=$!
    done
    wait)");
  EXPECT_EQ(sql("SELECT count(*), count(DISTINCT entry) FROM endings"), "24|24\n");
  EXPECT_EQ(queue("list --state done")["entries"].size(), 24);
  EXPECT_EQ(sql("PRAGMA integrity_check"), "ok\n");
}

TEST_F(Runners, StopCleanlyOnSigterm) {
  addKernel("stuck", "*out = 12345;");
  queue("add inbox");
  EXPECT_EQ(
      playground.shell(fmt::format("{} & {}; kill $!; wait $!", stuckRunner, await("running")))
          .status,
      130);
  EXPECT_EQ(sql("SELECT state, deaths FROM entries"), "queued|0\n");
}

TEST_F(Runners, GiveUpOnAnEntryThatKeepsKillingThem) {
  addKernel("killer", "*out = 12345;");
  queue("add inbox");
  playground.shell(fmt::format("for death in 1 2 3 4 5; do {} & {}; kill -9 $!; wait $!; done",
                               stuckRunner, await("running")));
  EXPECT_EQ(entries().at("killer")["state"], "failed");
  EXPECT_THAT(entries().at("killer")["message"].dump(), HasSubstr("the runner died 5 times"));
}

TEST_F(Runners, StopOnAFullDiskAndGoOnOnceThereIsRoom) {
  if (playground.shell("unshare --map-root-user --mount true").status != 0)
    GTEST_SKIP() << "a small file system of the test's own needs user namespaces";
  addSmallCases(2);
  addBug("bug");
  writeFile(playground / "night.sh", R"(
    mkdir state && mount -t tmpfs -o size=16m none state && cureduce queue add inbox >&2
    for room in 0 30 50; do
      cat /dev/zero >state/ballast 2>/dev/null; truncate --size=-${room}K state/ballast
      cureduce queue run; echo $?
    done
    rm state/ballast
    cureduce queue run >&2; cureduce queue list --state done --json | grep -c '"id"')");
  const Invocation night = playground.shell("unshare --map-root-user --mount bash night.sh");
  EXPECT_EQ(night.out, "3\n3\n3\n3\n") << night.err;
  EXPECT_THAT(night.err, HasSubstr("disk is full"));
}

TEST_F(Runners, LeaveAQueueAndAHistoryThatCanBeEmptiedOnAFullDisk) {
  if (playground.shell("unshare --map-root-user --mount true").status != 0)
    GTEST_SKIP() << "a small file system of the test's own needs user namespaces";
  addSmallCases(1);
  fs::copy("tests/data/releases/1.0/history.db", playground / "old.db");
  writeFile(playground / "morning.sh", R"sh(
    mkdir state && mount -t tmpfs -o size=16m none state && cureduce queue add inbox >&2
    sqlite3 state/cureduce/history.db "INSERT INTO contents VALUES ('large', zeroblob(5000000))"
    cp old.db state
    fill() { cat /dev/zero >>state/ballast 2>/dev/null; }
    fill; cureduce queue remove --all
    [ $(stat --format=%s state/cureduce/history.db) -lt 500000 ] && echo smaller
    fill; cureduce queue list --db state/old.db | wc -l
    fill; cureduce queue remove --all --db state/old.db
    fill; cureduce history prune --older-than 0 --db state/old.db
    rm state/ballast; sqlite3 state/old.db 'PRAGMA integrity_check')sh");
  const Invocation morning = playground.shell("unshare --map-root-user --mount bash morning.sh");
  EXPECT_EQ(morning.out,
            "1 entry was removed.\nsmaller\n7\n6 entries were removed.\nRemoved 2 runs.\nok\n")
      << morning.err;
}

TEST_F(Runners, LeaveAWholeDatabaseWhereRemovingIsKilledOnAFullDisk) {
  if (playground.shell("unshare --map-root-user --mount true").status != 0)
    GTEST_SKIP() << "a small file system of the test's own needs user namespaces";
  addSmallCases(1);
  // The commit writes its pages and then shortens the file, which is where the command dies.
  writeFile(playground / "die.c", "int ftruncate64() { return kill(getpid(), 9); }\n"
                                  "int ftruncate() { return ftruncate64(); }\n");
  writeFile(playground / "morning.sh", R"sh(
    gcc -w -shared -fPIC die.c -o die.so && mount -t tmpfs none /dev/shm
    mkdir state && mount -t tmpfs -o size=16m none state && cureduce queue add inbox >&2
    sqlite3 state/cureduce/history.db "INSERT INTO contents VALUES ('large', zeroblob(500000))"
    cat /dev/zero >state/ballast 2>/dev/null
    LD_PRELOAD=$PWD/die.so cureduce queue remove --all; echo $?
    unshare --mount sh -c 'mount -t tmpfs none /dev/shm; cureduce queue list; echo $?'
    cureduce queue list --json | grep -c '"id"'
    cureduce queue remove --all; ls /dev/shm state/cureduce | grep -c journal
    rm state/ballast; sqlite3 state/cureduce/history.db 'PRAGMA integrity_check')sh");
  const Invocation morning = playground.shell("unshare --map-root-user --mount bash morning.sh");
  EXPECT_EQ(morning.out, "137\n3\n1\n1 entry was removed.\n0\nok\n") << morning.err;
  EXPECT_THAT(morning.err, HasSubstr("only its host has the journal"));
}

TEST_F(Runners, ReduceAndKeepTheirHistoryOnAFileSystemWithoutLocks) {
  addBug("bug");
  withoutLocks(ENOLCK, [&] {
    queue("add inbox");
    EXPECT_EQ(queue("run -j1 --toolkit $REAL_NVRTC", 1)["unfinished"], 0);
  });
  EXPECT_EQ(sql("SELECT state, (SELECT count(*) > 0 FROM candidates) FROM runs"), "complete|1\n");
}

TEST_F(Runners, WorkOffTheQueueOnSlurmThoughATaskIsCancelled) {
  addSmallCases(2);
  addBug("bug", "a", "*out = 12345;");
  queue("add inbox");
  writeFile(playground / "night.sh", R"(
    cureduce queue run --slurm -- --comment=mine --time=10 &
    until [ -e state/cureduce/history.queue/1-bug/result/kernel.cu ]; do sleep 0.02; done
    squeue --noheader --states=running --format=%k
    scancel $(squeue --noheader --states=running --format=%i)
    wait $!)");
  const Invocation night =
      playground.shell(fs::absolute("scripts/with-slurm").string() + " bash night.sh");
  EXPECT_EQ(night.status, 1) << night.err;
  EXPECT_THAT(night.out, testing::StartsWith("mine\n"));
  EXPECT_THAT(night.err, HasSubstr("was lost over entry 1"));
  EXPECT_EQ(queue("list --state done")["entries"].size(), 3);
  EXPECT_TRUE(fs::exists(entries().at("bug")["ticket"].get<std::string>()));
}

TEST_F(Runners, SayThatSlurmHoldsTheJobAndCancelItWhenTheTerminalIsLost) {
  addSmallCases(1);
  queue("add inbox");
  writeFile(playground / "night.sh", R"(
    env --default-signal=HUP cureduce queue run --slurm -- --hold 2>notes &
    until grep -qs 'Slurm holds the job' notes; do kill -0 $! || exit; sleep 0.05; done
    kill -HUP $!; wait $!; echo "status $?"; squeue --noheader --states=pending)");
  EXPECT_EQ(playground.shell(fs::absolute("scripts/with-slurm").string() + " bash night.sh").out,
            "status 130\n");
  EXPECT_EQ(sql("SELECT state, deaths FROM entries"), "queued|0\n");
}

TEST_F(Runners, KeepTheQueueWhereSbatchRefusesTheOptions) {
  addSmallCases(1);
  queue("add inbox");
  const Invocation night = playground.shell(fs::absolute("scripts/with-slurm").string() +
                                            " cureduce queue run --slurm -- --partition=absent");
  EXPECT_EQ(night.status, 2);
  EXPECT_THAT(night.err, HasSubstr("invalid partition"));
  EXPECT_EQ(sql("SELECT state, deaths FROM entries"), "queued|0\n");
}

/// Slurm's commands are scripts here, which log how they were called.
class OnAStandInSlurm : public Runners {
protected:
  Invocation runWith(const std::string& sbatch, const std::string& variables = "") const {
    addSmallCases(1);
    queue("add inbox");
    fs::create_directory(playground / "bin");
    for (const auto& [name, body] :
         {std::pair("sbatch", sbatch), {"squeue", ""}, {"scancel", ""}}) {
      writeFile(playground / "bin" / name,
                fmt::format("#!/bin/bash\necho {} \"$@\" $(env | grep '^SQUEUE_\\|^SBATCH_') "
                            ">>calls\n{}\n",
                            name, body));
      fs::permissions(playground / "bin" / name, fs::perms::owner_all);
    }
    return playground.shell(variables + " PATH=$PWD/bin:$PATH cureduce queue run --slurm");
  }

  std::string calls() const { return readFile(playground / "calls"); }

  const std::string runTask = R"(SLURM_ARRAY_TASK_ID=0 sh "${@: -1}";)";
};

TEST_F(OnAStandInSlurm, TheJobIsFoundOnItsClusterWhateverTheUsersDefaults) {
  const Invocation night = runWith(runTask + "echo '17;north'; echo 'sbatch: 3 hours are left' >&2",
                                   "SQUEUE_PARTITION=other SBATCH_WAIT=1 SBATCH_ACCOUNT=mine");
  EXPECT_EQ(night.status, 0) << night.err;
  EXPECT_THAT(night.err, HasSubstr("job 17 has"));
  EXPECT_THAT(calls(), testing::ContainsRegex("task.sh SBATCH_ACCOUNT=mine\nsqueue .* "
                                              "--clusters=north SBATCH_ACCOUNT=mine\n"));
}

TEST_F(OnAStandInSlurm, AJobWhoseAnswerWasLostIsCancelled) {
  const Invocation night = runWith("echo 'Socket timed out on send/recv operation'; exit 1");
  EXPECT_EQ(night.status, 3);
  EXPECT_THAT(calls(), HasSubstr("scancel --name=cureduce-array-"));
  EXPECT_EQ(sql("SELECT state, deaths FROM entries"), "queued|0\n");
}

TEST_F(OnAStandInSlurm, AJobThatCanNeverStartIsCancelled) {
  const Invocation night = runWith(R"sh(
    echo 'for w; do [[ $w != --name=* ]] || echo "${w#*=} PartitionTimeLimit"; done' >> bin/squeue
    echo 'sed -i /PartitionTimeLimit/d bin/squeue' >> bin/scancel; echo 1)sh");
  EXPECT_EQ(night.status, 2);
  EXPECT_THAT(night.err, HasSubstr("can never start the job: PartitionTimeLimit"));
  EXPECT_THAT(calls(), HasSubstr("scancel --name="));
}

TEST_F(OnAStandInSlurm, AnArrayThatIsTooLargeNamesTheOption) {
  EXPECT_THAT(runWith("echo 'Invalid job array specification'; exit 1").err,
              HasSubstr("--slurm-tasks"));
}

TEST_F(OnAStandInSlurm, AnOutcomeThatNeverReachedTheDiskIsALostTask) {
  const Invocation night = runWith(
      runTask +
      R"([ -e once ] || truncate -s0 "$(dirname "${@: -1}")/0/1.outcome"; touch once; echo 1)");
  EXPECT_THAT(night.err, HasSubstr("was lost over entry 1"));
  EXPECT_EQ(entries().at("small0")["verdict"], "agrees");
}

} // namespace
} // namespace cureduce
