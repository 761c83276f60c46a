#include "tests/cli/queue_fixture.h"

namespace cureduce {
namespace {

using testing::HasSubstr;
using QueueCommands = QueueFixture;

TEST_F(QueueCommands, JudgesTheSnapshotAndNotLaterEdits) {
  const fs::path folder = playground.addCase(
      "inbox/deep/shift",
      "#include \"amount.h\"\n__global__ void k(int* out, int* in) {\n  *out = shifted(*in);\n}\n",
      std::string(oneThread) + "in = { file = \"in.bin\" }\n");
  writeFile(folder / "amount.h", "__device__ int shifted(int by) { return 1 << by; }\n");
  writeFile(folder / "in.bin", std::string("\x40\0\0\0", 4));
  EXPECT_EQ(queue("add inbox --label fuzzer --priority 3")["added"].size(), 1);
  fs::rename(playground / "inbox", playground / "moved");
  EXPECT_EQ(queue("add moved")["known"].size(), 1);
  fs::remove_all(playground / "moved");

  queue("run");
  const nlohmann::json entry = entries().at("shift");
  EXPECT_EQ(entry["state"], "done");
  EXPECT_EQ(entry["verdict"], "undefined");
  EXPECT_EQ(entry["label"], "fuzzer");
  EXPECT_THAT(entry["message"].get<std::string>(), testing::StartsWith("amount.h:1: "));
}

TEST_F(QueueCommands, OneBadCaseStopsNoOther) {
  addKernel("broken", "*out = ;");
  addKernel("right", "*out = 1;");
  EXPECT_EQ(queue("add inbox", 2)["refused"].size(), 1);
  queue("run");
  EXPECT_EQ(entries().at("right")["verdict"], "agrees");
  EXPECT_EQ(entries().at("broken")["state"], "failed");
  EXPECT_THAT(entries().at("broken")["message"].get<std::string>(),
              HasSubstr("expected expression"));
  queue("retry 1", 2);

  addKernel("broken", "*out = 2;");
  queue("add inbox");
  EXPECT_EQ(queue("list")["entries"].size(), 2);
  EXPECT_EQ(entries().at("broken")["state"], "queued");
}

TEST_F(QueueCommands, AFolderThatCannotBeReadStopsNoOther) {
  if (playground.shell("unshare --user true").status != 0)
    GTEST_SKIP() << "root reads any folder, except from a user namespace";
  addKernel("locked", "*out = 1;");
  addKernel("open", "*out = 2;");
  const Invocation added = playground.shell(
      "chmod 0 inbox/locked; unshare --user cureduce queue add inbox; chmod 700 inbox/locked");
  EXPECT_THAT(added.out, HasSubstr("1 added, 0 there already, 1 refused")) << added.err;
}

TEST_F(QueueCommands, ShowWhyACaseFailedButNoneOfItsControlCharacters) {
  addKernel("title\x1b]0;x\a\u009b", "\n#error \x1b[2J é\n");
  const std::string shown =
      playground.shell("exec 2>&1; cureduce queue add inbox --label 'a\rb'; cureduce queue list")
          .out;
  EXPECT_EQ(shown.find_first_of("\x1b\a\x9b\r"), std::string::npos) << shown;
  EXPECT_THAT(shown, HasSubstr("title\\u001b]0;x\\u0007\\u009b"));
  EXPECT_THAT(shown, testing::ContainsRegex("failed: the source does not compile: [^\n]*2J é"));
  EXPECT_EQ(entries().begin()->first, "title\x1b]0;x\a\u009b");
}

TEST_F(QueueCommands, FindTheCasesBeneathAStrayCaseFileButNotItsResults) {
  addKernel("first", "*out = 1;");
  fs::rename(addKernel("second", "*out = 2;") / "case.toml", playground / "inbox/second/own.toml");
  writeFile(addKernel("first/first.reduced", "*out = 3;") / ".cureduce.json", "{}");
  writeFile(playground / "inbox/first/pyproject.toml", "[project]\n");
  writeFile(playground / "inbox/case.toml", "");
  EXPECT_EQ(queue("add inbox", 2)["added"].size(), 2);
  EXPECT_THAT(entries(), testing::ElementsAre(testing::Key("first"), testing::Key("inbox"),
                                              testing::Key("own")));
}

TEST_F(QueueCommands, DescribeAUsersErrorAsItWasSentAndLinkToItsReduction) {
  playground.addCase("inbox/overrun", "__global__ void k(int* out) { out[threadIdx.x] = 1; }\n",
                     "[launch]\ngrid = 1\nblock = 8\n[args]\nout = { count = 7 }\n"
                     "[oracle]\nkind = 'undefined'\n");
  queue("add inbox");
  const nlohmann::json entry = queue("run -j1")["entries"].at(0);
  EXPECT_THAT(playground.shell("cd inbox/overrun; cureduce check .").out,
              HasSubstr(entry["message"].get<std::string>()));
  queue("report");
  EXPECT_THAT(readFile(playground / "state/cureduce/history.queue/digest.html"),
              HasSubstr("href=\"1-overrun/result/kernel.cu\""));
}

TEST_F(QueueCommands, TakesATimeBeyondAnyCalendarForAlways) {
  addKernel("broken", "*out = ;");
  queue("add inbox", 2);
  EXPECT_EQ(queue("report --since 1e30d")["counts"]["failed"], 1);
  EXPECT_EQ(queue("remove --older-than 1e30d")["removed"].size(), 0);
}

TEST_F(QueueCommands, NamesAPathWithNoCaseAndAnUnknownEntry) {
  fs::create_directory(playground / "empty");
  EXPECT_EQ(queue("add empty", 2)["error"], "empty holds no case");
  EXPECT_EQ(queue("add absent", 2)["error"], "absent does not exist");
  EXPECT_EQ(queue("remove 7", 2)["error"], "the queue has no entry 7");
  EXPECT_THAT(queue("remove", 2)["error"].get<std::string>(), HasSubstr("say which"));
}

TEST_F(QueueCommands, GroupsRenamedAndPaddedCopiesUnderOneTicket) {
  addBug("first");
  addBug("renamed", "other");
  addBug("spread", "a", "int sum = 0; for (int i = 0; i < 3; ++i) sum += i; *out = sum;");
  playground.addCase("inbox/unlike",
                     "__global__ void k(short a, int b, short c, int d, int* out) {\n"
                     "  for (; d < 5; ++d) { b = a - c - (0xfff80000 - b); *out = b; }\n}\n",
                     std::string(oneThread) + "a = -32768\nb = 0\nc = 0\nd = 0\n");
  queue("add inbox");
  EXPECT_EQ(queue("run -j1 --toolkit $REAL_NVRTC", 1)["new_bugs"], 2);

  auto all = entries();
  EXPECT_EQ(all["renamed"]["duplicate_of"], all["first"]["id"]);
  EXPECT_THAT(all["renamed"]["duplicate_because"].get<std::string>(), HasSubstr("same program"));
  EXPECT_EQ(all["spread"]["duplicate_of"], all["first"]["id"]);
  EXPECT_THAT(all["spread"]["duplicate_because"].get<std::string>(), HasSubstr("traits"));
  EXPECT_EQ(all["unlike"]["category"], "new");
  EXPECT_EQ(all["spread"]["ticket"], all["first"]["ticket"]);
  EXPECT_TRUE(fs::exists(all["first"]["ticket"].get<std::string>()));
  EXPECT_EQ(playground.shell("find state -name ticket.md | wc -l").out, "2\n");
  EXPECT_EQ(queue("run")["new_bugs"], 0);

  EXPECT_EQ(queue("remove --state done")["removed"].size(), 4);
  EXPECT_TRUE(fs::is_empty(playground / "state/cureduce/history.queue"));
}

TEST_F(QueueCommands, PatchesTheSnapshotsOwnFilesForTheTicket) {
  const fs::path folder = playground.addCase("inbox/headers",
                                             "#include <square.h>\n__global__ void k(int a, int* "
                                             "out) {\n  *out = max(square(a), FLOOR);\n}\n",
                                             "[launch]\ngrid = 1\nblock = 1\n[compile]\ncompiler = "
                                             "'nvrtc'\nflags = ['-Iinclude', '-DZERO=0']\n"
                                             "[args]\na = 577090037\nout = { count = 1 }\n");
  fs::create_directory(folder / "include");
  writeFile(folder / "include/floor.h", "#define FLOOR ZERO\n");
  writeFile(folder / "include/square.h", "#include \"floor.h\"\n__device__ int square(int a) {\n  "
                                         "int product = __mul24(a, a);\n  return product;\n}\n");
  queue("add inbox");
  fs::rename(folder, playground / "moved");
  queue("run --toolkit $REAL_NVRTC", 1);
  const Invocation patched =
      playground.shell(fmt::format("cd moved && git apply {}/workaround.patch && cureduce check .",
                                   entries().at("headers")["output"].get<std::string>()));
  EXPECT_EQ(patched.status, 0) << patched.out << patched.err;
}

TEST_F(QueueCommands, RechecksMarkABugFixedStillFailingOrBackAgain) {
  addBug("bug");
  queue("add inbox");
  queue("run --toolkit $REAL_NVRTC", 1);
  queue("run --recheck");
  EXPECT_EQ(entries().at("bug")["recheck"], "still-failing");
  queue("run --recheck --flag=-G");
  EXPECT_EQ(entries().at("bug")["category"], "fixed");
  queue("run --recheck --max-steps 1");
  EXPECT_EQ(entries().at("bug")["recheck"], "fixed");
  EXPECT_THAT(entries().at("bug")["recheck_message"].get<std::string>(), HasSubstr("cannot tell"));
  queue("run --recheck", 1);
  EXPECT_EQ(entries().at("bug")["category"], "back-again");
}

TEST_F(QueueCommands, AReductionThatTimeCutsShortGoesOnInTheNextRun) {
  addBug("bug", "a", "*out = 12345;");
  queue("add inbox");
  // Each candidate without the padding holds the search up.
  const std::string stuck = "HANG_ON=mul24 UNLESS=12345 cureduce queue run --toolkit $STAND_IN";
  playground.shell(stuck + " & until [ -e state/cureduce/history.queue/1-bug/result ]; do sleep "
                           "0.05; done; kill $!; wait");
  EXPECT_EQ(playground.shell(stuck + " --time-limit 1 --json").json()["unfinished"], 1);
  EXPECT_EQ(entries().at("bug")["ticket"], nullptr);
  EXPECT_EQ(playground.shell(stuck + " --case-time-limit 1 --json").json()["unfinished"], 1);
  EXPECT_NE(entries().at("bug")["ticket"], nullptr);

  playground.shell("cureduce history prune --older-than 0");
  EXPECT_EQ(queue("run --toolkit $STAND_IN", 1)["unfinished"], 0);
  EXPECT_EQ(playground.shell("cureduce history --json").json()["runs"].size(), 1);
}

TEST_F(QueueCommands, OfTheNightlyExamplesLeaveADigest) {
  addKernel("right", "*out = 0;");
  addKernel("broken", "*out = ;");
  // Each line with a command, as a shell would take it. systemd ignores the status after `=-`.
  const std::string commands =
      R"(sed -nE 's|/srv/cureduce/||; s/^Exec\w+=-(.*)/\1 || true/p; s/^Exec\w+=//p; )"
      R"(s/^[- ]+(run: )?((cureduce|cp) )/\2/p')";
  for (const char* file : {"cureduce-queue.service", "gitlab-ci.yml", "github-workflow.yml"}) {
    const Invocation night = playground.shell(
        fmt::format("rm -rf state digest; {} {} | QUEUE=state/cureduce {} bash -e", commands,
                    (fs::absolute("examples/nightly") / file).string(), withGpu()));
    EXPECT_EQ(night.status, 0) << file << night.err;
    EXPECT_THAT(readFile(playground / "state/cureduce/history.queue/digest.xml"),
                HasSubstr(R"(tests="2" failures="0" errors="1" skipped="0")"));
  }
}

} // namespace
} // namespace cureduce
