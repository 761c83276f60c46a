#include "tests/capture/support.h"
#include "toolkit/toolkit.h"

namespace cureduce {
namespace {

using testing::HasSubstr;

/// Its toolkit has an nvcc that logs its arguments, and makes any source the stand-in program.
class WholeProgram : public CaptureTest {
protected:
  WholeProgram() {
    const Toolkit real = findToolkit();
    fs::create_directories(playground / "cuda/bin");
    fs::create_symlink(real.includeFolder(), playground / "cuda/include");
    fs::create_symlink(real.root + "/nvvm", playground / "cuda/nvvm");
    fs::create_symlink(fs::path(real.nvrtcLibrary).parent_path(), playground / "cuda/lib64");
    writeFile(playground / "cuda/bin/nvcc", R"(#!/bin/bash
[ "$2" = -o ] || exit 1
echo "$@" >>nvcc.log
[ -z "$COMPLAINT" ] || { echo "$COMPLAINT"; exit 1; }
printf '#!/bin/sh\nexec stand_in_program %s' "$STEPS" >"$3" && chmod +x "$3")");
    fs::permissions(playground / "cuda/bin/nvcc", fs::perms::owner_all);
    fs::copy(kernels, playground / "main.cu");
  }

  Invocation cureduce(const std::string& variables, const std::string& arguments) const {
    return playground.shell(fmt::format("{} cureduce {} main.cu --toolkit cuda --device emulator",
                                        variables, arguments));
  }
};

TEST_F(WholeProgram, IsCheckedAtTheLaunchThatHasAFinding) {
  const Invocation checked = cureduce("STEPS='start add overrun add fail'", "check --json");
  EXPECT_EQ(checked.json()["verdict"], "undefined");
  EXPECT_THAT(checked.json()["findings"][0]["file"], testing::EndsWith("main.cu"));
  EXPECT_THAT(checked.err, HasSubstr("going on with launch 2 (add)"));
  EXPECT_THAT(checked.err, HasSubstr("the program exited with status 3"));
}

TEST_F(WholeProgram, AgreesWhereEachLaunchDoes) {
  const Invocation checked = cureduce(
      "STEPS='start on-one record-on-one wait-on-another on-another "
      "copy-on-another synchronize early managed synchronize managed-input-read note note'",
      "check --json");
  EXPECT_EQ(checked.status, 0) << checked.out;
  EXPECT_EQ(checked.json()["coverage"], nlohmann::json::parse(R"(
      {"blocks": 7, "of_blocks": 7, "launches": 7, "of_launches": 7, "skipped": []})"));
}

TEST_F(WholeProgram, CountsEachLaunchThatWasNotJudgedWithItsReason) {
  const std::vector<std::pair<std::string, std::string>> gaps{
      {"library library", "library_kernel"},
      {"refused", "the driver refuses it"},
      {"cluster", "a multiple of the cluster"},
      {"host-pointer", "points to no allocation"},
      {"begin-graph add end-graph", "capturing a graph"},
      {"early", "before the kernel ahead of it has ended"},
      {"on-one synchronize on-one copy-on-another synchronize", "another stream"},
      {"managed-and-written synchronize", "the host writes to its memory"},
      {"managed-and-read synchronize", "the host reads"},
      {"host-prints", "as the host printed too"},
      {"managed", "never waits for it"},
      {"graph", "cannot be taken apart"},
      {"old-launch", "cuLaunchGrid"}};
  std::string steps;
  for (const auto& [step, reason] : gaps)
    steps += " " + step;
  const Invocation checked = cureduce("STEPS='start add" + steps + "'", "check --json");
  EXPECT_EQ(checked.status, 1);
  EXPECT_EQ(checked.json()["verdict"], "agrees-in-part");
  const nlohmann::json coverage = checked.json()["coverage"];
  EXPECT_EQ(coverage["launches"], 1);
  EXPECT_EQ(coverage["of_launches"], 16);
  ASSERT_EQ(coverage["skipped"].size(), gaps.size()) << coverage;
  EXPECT_EQ(coverage["skipped"][0]["count"], 2);
  for (const auto& [step, reason] : gaps)
    EXPECT_THAT(coverage["skipped"].dump(), HasSubstr(reason)) << step;
}

TEST_F(WholeProgram, ComparesVariablesAndPointers) {
  for (const auto& [step, difference] :
       std::map<std::string, std::string>{{"wrong-variable", "total is 9, not 8"},
                                          {"wrong-pointer", "slots[0] is &pool[3], not &pool[4]"},
                                          {"kept-pointer", "slots[1] is &pool[0], not null"}}) {
    const Invocation captured = capture("--launch first-wrong", "start note " + step);
    EXPECT_THAT(captured.err,
                HasSubstr("launch 2 (note) differs from the reference: " + difference));
    EXPECT_THAT(captured.err, HasSubstr("n=4\nn=4\n")) << "the program's text is passed on";
  }
}

TEST_F(WholeProgram, DoesNotJudgeByAFullBufferOrByAStaticVariableThatHasChanged) {
  const Invocation checked =
      cureduce("STAND_IN_PRINT_BYTES=9 STEPS='start count count host-prints'", "check");
  EXPECT_THAT(checked.out, HasSubstr("only 1 of 3 launches"));
  EXPECT_THAT(checked.out, HasSubstr("launch 2 (count): a case cannot hold what earlier launches"));
  EXPECT_THAT(checked.out, HasSubstr("launch 3 (note): the kernel prints too much"));
}

TEST_F(WholeProgram, AgreesInPartWhereItDiesOrOutrunsTheReference) {
  const Invocation checked =
      cureduce("STEPS='start one-thread list crash'", "check --max-steps 300");
  EXPECT_THAT(checked.out, testing::StartsWith("agrees-in-part: "));
  EXPECT_THAT(checked.out, HasSubstr("launch 2 (walk): the reference has not ended"));
  EXPECT_THAT(checked.out, HasSubstr("killed by signal 11"));
}

TEST_F(WholeProgram, DoesNotAgreeWhereItsDifferenceDoesNotReplay) {
  const Invocation checked = cureduce("STEPS='start faults'", "check");
  EXPECT_EQ(checked.status, 1);
  EXPECT_THAT(checked.out, HasSubstr("its case does not show what it showed in the program"));
  expectRefusal(cureduce("STEPS='start faults'", "queue add --trust"), 2, "agrees in part");
}

TEST_F(WholeProgram, LooksForAMiscompileBehindRounding) {
  const Invocation checked = cureduce("STEPS='start add rounds hides-a-bug'", "check --json");
  EXPECT_THAT(checked.err, HasSubstr("launch 3 (force) differs"));
  EXPECT_EQ(checked.json()["verdict"], "miscompile");
}

TEST_F(WholeProgram, KeepsItsCaseForReduceAndResumesWithoutANewBuild) {
  EXPECT_THAT(cureduce("STEPS='start ten'", "reduce --flag=-lm").err, HasSubstr("launch 8"));
  EXPECT_THAT(readFile(playground / "main.captured/case.toml"), HasSubstr("ops::scale<2>"));
  const std::string log = readFile(playground / "nvcc.log");
  EXPECT_THAT(log, HasSubstr("main.cu -lm"));
  EXPECT_THAT(cureduce("", "reduce --resume").err, HasSubstr("nothing to reduce"));
  EXPECT_EQ(readFile(playground / "nvcc.log"), log);
}

TEST_F(WholeProgram, IsQueuedOnlyOnTrustAndThenRunsNoMore) {
  expectRefusal(cureduce("STEPS='start add'", "queue add"), 2, "--trust");
  EXPECT_FALSE(fs::exists(playground / "nvcc.log"));

  const Invocation added = cureduce("STEPS='start add overrun'", "queue add --trust");
  ASSERT_EQ(added.status, 0) << added.err;
  const nlohmann::json entries =
      playground.shell("rm main.cu; cureduce queue run -j1 >&2; cureduce queue list --json")
          .json()["entries"];
  ASSERT_EQ(entries.size(), 1);
  EXPECT_EQ(entries[0]["name"], "main.cu");
  EXPECT_EQ(entries[0]["state"], "done");
  EXPECT_EQ(entries[0]["verdict"], "undefined");
  EXPECT_THAT(entries[0]["message"].dump(), HasSubstr("main.cu:"));
}

TEST_F(WholeProgram, TakesItsFlagsFromTheNearestCompileCommands) {
  writeFile(playground / "compile_commands.json",
            R"([{"directory": ".", "file": "main.cu", "command": "nvcc -DSTEP=2 -c main.cu"}])");
  // The stand-in adds 1.
  EXPECT_THAT(cureduce("STEPS='start add'", "run --on reference -o out").err,
              HasSubstr("out[0] is 2, not 3"));
  EXPECT_THAT(readFile(playground / "nvcc.log"), HasSubstr("-DSTEP=2"));
}

TEST_F(WholeProgram, SaysWhyItCannotBeBuiltOrRun) {
  expectRefusal(cureduce("COMPLAINT='no such header'", "check"), 2, "no such header");
  expectRefusal(cureduce("COMPLAINT=\"undefined reference to \\`main'\"", "check"), 2,
                "main.cu has no main");
  expectRefusal(playground.shell("cureduce check main.cu"), 3, "needs a GPU");
  expectRefusal(playground.shell("cureduce check gone.cu"), 2, "there is no file gone.cu");
}

} // namespace
} // namespace cureduce
