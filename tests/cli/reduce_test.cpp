#include "tests/helpers/playground.h"

namespace cureduce {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string example = fs::absolute("examples/miscompile");
const std::string rightKernel = "__global__ void k(int* out) { *out = 1; }";
const std::string oneThread =
    "[launch]\ngrid = 1\nblock = 1\n[compile]\ncompiler = \"nvrtc\"\n[args]\nout = { count = 1 }\n";

/// A shell line that returns once the run has judged some candidates.
constexpr const char* awaitCandidates = "until [ \"$(cureduce history 1 --candidates 2>/dev/null | "
                                        "wc -l)\" -gt 8 ]; do sleep 0.02; done";

class Reduce : public testing::Test {
protected:
  nlohmann::json succeed(const std::string& line) const {
    const Invocation invocation = playground.shell(line + " --json");
    EXPECT_EQ(invocation.status, 0) << invocation.err;
    return invocation.json();
  }

  std::string verdictOf(const std::string& folder) const {
    return playground.shell("cureduce check --json " + folder).json().value("verdict", "");
  }

  const Playground playground;
};

TEST_F(Reduce, LeavesATinyCaseThatStillShowsTheBug) {
  const nlohmann::json result = succeed("cureduce reduce --no-ticket -j2 " + example);
  EXPECT_EQ(result["verdict"], "miscompile");
  EXPECT_EQ(result["stage"], "nvvm");
  EXPECT_EQ(result["complete"], true);
  EXPECT_LE(result["tokens_after"], 50);
  EXPECT_EQ(result["threads"], 1);
  EXPECT_EQ(verdictOf("miscompile.reduced"), "miscompile");
  EXPECT_THAT(readFile(playground / "miscompile.reduced/repro.cu"), HasSubstr("int main"));

  const nlohmann::json steps = succeed("cureduce history 1")["steps"];
  EXPECT_EQ(steps.front()["tokens"], result["tokens_before"]);
  EXPECT_EQ(playground.shell(fmt::format("cureduce history 1 --step {}", steps.size() - 1)).out,
            readFile(playground / "miscompile.reduced/kernel.cu"));
}

/// What a reduction with one job takes. It may take a tenth more; after a gain, lower these.
struct Pinned {
  std::string name;
  double tokens;
  double compiles;
  double steps;
};

TEST_F(Reduce, WithOneJobIsDeterministicAndWithinItsPinnedCounts) {
  constexpr double slack = 1.1;
  const auto reduce = [&](const std::string& name, const std::string& output) {
    return succeed(
        fmt::format("cureduce reduce --no-ticket -j1 -o {} {}", output, knownCase(name)));
  };
  nlohmann::json result;
  const std::vector<Pinned> pins{{"reports/vec_lane_dup", 53, 233, 27},
                                 {"generated/k1720", 25, 41, 15}};
  for (const Pinned& pinned : pins) {
    SCOPED_TRACE(pinned.name);
    result = reduce(pinned.name, fs::path(pinned.name).filename());
    EXPECT_EQ(result["verdict"], "miscompile");
    EXPECT_LE(result["tokens_after"].get<double>(), slack * pinned.tokens);
    EXPECT_LE(result["compiles"].get<double>(), slack * pinned.compiles);
    EXPECT_LE(succeed("cureduce history " + result["run"].dump())["steps"].size(),
              slack * pinned.steps);
  }
  EXPECT_EQ(reduce("generated/k1720", "again")["compiles"], result["compiles"]);
  EXPECT_EQ(readFile(playground / "again/kernel.cu"), readFile(playground / "k1720/kernel.cu"));
}

TEST_F(Reduce, AfterAKillLeavesNoWorkerAndResumesWithoutJudgingAnythingTwice) {
  const Invocation killed = playground.shell(
      fmt::format("mkdir tmp; TMPDIR=$PWD/tmp cureduce reduce -j2 -o out {} & {}; kill -9 $!\n"
                  "for try in $(seq 100); do pgrep -f -- \"--worker $PWD/tmp\" >/dev/null || exit "
                  "0; sleep 0.1; done; exit 1",
                  example, awaitCandidates));
  EXPECT_EQ(killed.status, 0) << "a worker is left";
  EXPECT_EQ(verdictOf("out"), "miscompile");
  const std::size_t before = succeed("cureduce history 1 --candidates")["candidates"].size();

  const nlohmann::json resumed =
      succeed("cureduce reduce --no-ticket -j1 --resume -o out " + example);
  EXPECT_EQ(resumed["run"], 1);
  EXPECT_EQ(resumed["complete"], true);
  const nlohmann::json candidates = succeed("cureduce history 1 --candidates")["candidates"];
  std::set<std::string> identities;
  for (const nlohmann::json& candidate : candidates)
    identities.insert(candidate["identity"]);
  EXPECT_EQ(identities.size(), before + resumed["candidates"].get<std::size_t>());
}

TEST_F(Reduce, OnAnInterruptLeavesTheBestCaseSoFar) {
  const Invocation stopped = playground.shell(fmt::format(
      "cureduce reduce -j1 -o out {} & {}; kill -INT $!; wait $!", example, awaitCandidates));
  EXPECT_EQ(stopped.status, 130);
  EXPECT_THAT(stopped.err, HasSubstr("--resume"));
  EXPECT_EQ(verdictOf("out"), "miscompile");
}

TEST_F(Reduce, AtItsTimeLimitEndsWithAnIncompleteResult) {
  const nlohmann::json result =
      succeed("cureduce reduce --no-ticket --time-limit 0.001 -o out " + example);
  EXPECT_EQ(result["complete"], false);
  EXPECT_EQ(result["verdict"], "miscompile");
  EXPECT_TRUE(fs::exists(playground / "out/repro.cu"));
}

TEST_F(Reduce, LosesOnlyACandidateToACompilerThatCrashes) {
  playground.addCase("bug",
                     "__global__ void k(int* out, int table) { *out = table + 7; *out = "
                     "__mul24(table, table) >> 24; }",
                     oneThread + "table = 577090037\n");
  // The stand-in crashes on every candidate that has lost the name `table`.
  const nlohmann::json result =
      succeed("CRASH_ON=void UNLESS=table cureduce reduce --no-ticket -j2 --toolkit $STAND_IN bug");
  EXPECT_EQ(result["verdict"], "miscompile");
  EXPECT_THAT(readFile(playground / "bug.reduced/kernel.cu"), Not(HasSubstr("+ 7")));
  EXPECT_THAT(playground.shell("cureduce history 1 --candidates").out,
              HasSubstr("broke: NVIDIA's compiler: signal 11"));
}

TEST_F(Reduce, LosesOnlyCandidatesToWorkersThatHangOrAreKilled) {
  const nlohmann::json result = succeed(
      fmt::format("({}; pkill -STOP -n -P $(cat pid); pkill -KILL -o -P $(cat pid)) &\n"
                  "echo $BASHPID >pid; exec cureduce reduce --no-ticket -j2 --worker-timeout 8 {}",
                  awaitCandidates, example));
  EXPECT_EQ(result["verdict"], "miscompile");
  EXPECT_EQ(result["complete"], true);
  EXPECT_LE(result["tokens_after"], 150);
}

TEST_F(Reduce, SaysSoWhereThereIsNoFailure) {
  playground.addCase("right", rightKernel, oneThread);
  const Invocation reduce = playground.shell("cureduce reduce right");
  EXPECT_EQ(reduce.status, 1);
  EXPECT_THAT(reduce.err, HasSubstr("nothing to reduce"));
  EXPECT_THAT(reduce.err, HasSubstr("ptxas"));
  EXPECT_FALSE(fs::exists(playground / "right.reduced"));
}

TEST_F(Reduce, NamesTheLineThatDoesNotCompile) {
  playground.addCase("broken", "__global__ void k(int* out) {\n  *out = missing;\n}", oneThread);
  const Invocation reduce = playground.shell("cureduce reduce broken");
  EXPECT_EQ(reduce.status, 2);
  EXPECT_THAT(reduce.err, HasSubstr("broken/kernel.cu:2"));
}

TEST_F(Reduce, NeverWritesOverOtherWork) {
  const fs::path folder = playground.addCase("mine", rightKernel, oneThread);
  const Invocation reduce = playground.shell("cureduce reduce -o mine " + example);
  EXPECT_EQ(reduce.status, 2);
  EXPECT_THAT(reduce.err, HasSubstr("holds other work"));
  EXPECT_EQ(readFile(folder / "kernel.cu"), rightKernel);
}

TEST_F(Reduce, RefusesBadUsageWithStatusTwoAndALackOfAGpuWithThree) {
  for (const std::string usage :
       {"", "shrink x", "reduce", "reduce nowhere", "reduce x -j0", "reduce x --time-limit soon"})
    EXPECT_EQ(playground.shell("cureduce " + usage).status, 2) << usage;
  EXPECT_EQ(playground.shell("cureduce reduce --unchecked " + example).status, 2);
  EXPECT_EQ(playground.shell("cureduce reduce --device gpu " + example).status, 3);
}

TEST_F(Reduce, TakesAWholeProgramAsTheSource) {
  const Invocation copy =
      playground.shell(fmt::format("cp -r {} app && sed -i s/kernel.cu/main.cu/ app/case.toml",
                                   knownCase("applications/film_grain")));
  ASSERT_EQ(copy.status, 0);
  const nlohmann::json result = succeed("cureduce reduce --no-ticket -j2 app");
  EXPECT_EQ(result["verdict"], "miscompile");
  EXPECT_LE(result["tokens_after"], 120);
  EXPECT_THAT(readFile(playground / "app.reduced/kernel.cu"), Not(HasSubstr("#include")));
  EXPECT_THAT(readFile(playground / "app.reduced/linemap.json"), HasSubstr("app/kernel.cu"));
}

} // namespace
} // namespace cureduce
