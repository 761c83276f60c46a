#include "tests/helpers/playground.h"

namespace cureduce {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string mixer = R"(
__device__ unsigned twist(unsigned x) { return __brev(x) ^ 17; }
__global__ void mix(const unsigned* in, unsigned* out) {
  unsigned sum = 0;
  for (int i = 0; i < 4; ++i)
    sum += in[i] * 3;
  out[0] = sum;
  out[1] = twist(in[0]) + __popc(in[1]);
})";
const std::string mixerLaunch =
    "[launch]\ngrid = 1\nblock = 1\n[compile]\ncompiler = \"nvrtc\"\n[args]\n"
    "in = { values = [1, 2, 3, 4] }\nout = { count = 2 }\n[oracle]\n";

class OracleKind : public testing::Test {
protected:
  nlohmann::json reduce(const std::string& arguments, const std::string& environment = "") const {
    const Invocation invocation = playground.shell(
        environment + " cureduce reduce --no-ticket -j2 --json -o out " + arguments);
    EXPECT_EQ(invocation.status, 0) << invocation.err;
    return invocation.json();
  }

  std::string result() const { return readFile(playground / "out/kernel.cu"); }

  void copyExample(const std::string& oracle) const {
    fs::copy("examples/miscompile", playground / "case");
    writeFile(playground / "case/case.toml",
              readFile(playground / "case/case.toml") + "[oracle]\n" + oracle);
  }

  const Playground playground;
};

TEST_F(OracleKind, UndefinedKeepsTheSameRace) {
  const nlohmann::json answer = reduce(fs::absolute("examples/race"));
  EXPECT_EQ(answer["verdict"], "undefined");
  ASSERT_EQ(answer["findings"].size(), 1);
  EXPECT_EQ(answer["findings"][0]["kind"], "race");
  EXPECT_EQ(answer["findings"][0]["line"], 10);
  EXPECT_LE(answer["tokens_after"], 50);
}

TEST_F(OracleKind, DifferentialKeepsTwoBuildsApart) {
  copyExample("kind = \"differential\"\nother_flags = [\"-G\"]\n");
  const nlohmann::json answer = reduce("case");
  EXPECT_EQ(answer["verdict"], "miscompile");
  EXPECT_LE(answer["tokens_after"], 60);
}

TEST_F(OracleKind, DifferentialWithoutTheReferenceIsUnverified) {
  playground.addCase("case", "__global__ void k(int a, int* out) { *out = __mul24(a, a) >> 24; }",
                     "[launch]\ngrid = 1\nblock = 1\n[args]\na = 577090037\nout = { count = 1 }\n"
                     "[oracle]\nkind = \"differential\"\nother_flags = [\"-G\"]\n");
  const nlohmann::json answer = reduce("--unchecked --time-limit 5 case");
  EXPECT_EQ(answer["verdict"], "unverified");
  EXPECT_FALSE(answer["mismatch"].is_null());
}

TEST_F(OracleKind, DifferentialRefusesBuildsThatAgree) {
  playground.addCase("case", mixer,
                     mixerLaunch + "kind = \"differential\"\nother_flags = [\"-G\"]\n");
  EXPECT_EQ(playground.shell("cureduce reduce case").status, 1);
}

TEST_F(OracleKind, ScriptIsFoundBesideTheCaseAndRunsBesideTheCandidate) {
  const fs::path folder = playground.addCase(
      "my case", mixer, mixerLaunch + "kind = \"script\"\ncommand = \"./test.sh\"\n");
  writeFile(folder / "test.sh", "#!/bin/sh\ntest -f case.toml && grep -q __popc kernel.cu\n");
  fs::permissions(folder / "test.sh", fs::perms::owner_all);
  EXPECT_LE(reduce("'my case'")["tokens_after"], 20);
  EXPECT_THAT(result(), HasSubstr("__popc"));
}

TEST_F(OracleKind, ScriptThatFailsOnTheOriginalShowsItsOutput) {
  playground.addCase("case", mixer,
                     mixerLaunch + "kind = \"script\"\ncommand = \"echo no luck; exit 7\"\n");
  const Invocation invocation = playground.shell("cureduce reduce case");
  EXPECT_EQ(invocation.status, 1);
  EXPECT_THAT(invocation.err, HasSubstr("exits with 7: no luck"));
}

TEST_F(OracleKind, CompilerCrashKeepsWhatTheCompilerCrashesOn) {
  playground.addCase("case", mixer,
                     mixerLaunch + "kind = \"compiler-crash\"\nmatch = \"signal 11\"\n");
  const nlohmann::json answer = reduce("--toolkit $STAND_IN case", "CRASH_ON=__brev");
  EXPECT_EQ(answer["verdict"], "compiler-crash");
  EXPECT_LE(answer["tokens_after"], 25);
  EXPECT_THAT(result(), HasSubstr("__brev"));
}

TEST_F(OracleKind, CompilerHangCountsAsACrash) {
  playground.addCase("case", mixer, mixerLaunch);
  const Invocation check = playground.shell(
      "HANG_ON=__brev cureduce check --json --worker-timeout 5 --toolkit $STAND_IN case");
  EXPECT_EQ(check.json()["verdict"], "compiler-crash");
  EXPECT_THAT(check.out, HasSubstr("a hang"));
}

TEST_F(OracleKind, CompilerThatIsAlwaysKilledLacksMemory) {
  playground.addCase("case", mixer, mixerLaunch);
  const Invocation check =
      playground.shell("KILL_ON=__brev cureduce check --toolkit $STAND_IN case");
  EXPECT_EQ(check.status, 3);
  EXPECT_THAT(check.err, HasSubstr("for want of memory"));
}

TEST_F(OracleKind, CompilerThatIsKilledOnceHasNotCrashed) {
  playground.addCase("case", mixer, mixerLaunch);
  const Invocation check = playground.shell("touch once; KILL_ON=__brev KILL_IF=$PWD/once cureduce "
                                            "check --json --toolkit $STAND_IN case");
  EXPECT_EQ(check.json()["verdict"], "agrees");
  EXPECT_NE(playground.shell("test -e once").status, 0);
}

TEST_F(OracleKind, HarmlessFindingsAreRepairedOrRemoved) {
  copyExample("");
  std::string source = readFile(playground / "case/kernel.cu");
  source.insert(source.find("extern \"C\""), "__device__ void bump(const u32* __restrict__ from, "
                                             "u32* __restrict__ to) { *to = *from + 1; }\n");
  source.insert(source.find("  out[0] = sum;"), "  float one = 1.0f;\n  sum += *(u32*)&one;\n"
                                                "  bump(&sum, &sum);\n  u32 spare = in[100000];\n");
  writeFile(playground / "case/kernel.cu", source);
  EXPECT_EQ(playground.shell("cureduce check --json case").json()["findings"].size(), 3);

  const nlohmann::json answer = reduce("case");
  EXPECT_EQ(answer["verdict"], "miscompile");
  EXPECT_TRUE(answer["findings"].empty());
  EXPECT_THAT(result(), Not(HasSubstr("__restrict__")));
}

TEST_F(OracleKind, ABlindSpotRulesOutAMiscompileUntilItIsRemoved) {
  playground.addCase("case", R"(
    __device__ void add(int* __restrict__ p) { size_t a[1] = {(size_t)p}; *p = 1; ++*(int*)*a; }
    __global__ void k(int a, int* out) { add(out + 1); *out = __mul24(a, a) > 0x7fffffffu; })",
                     "[launch]\ngrid = 1\nblock = 1\n[compile]\ncompiler = \"nvrtc\"\n"
                     "[args]\na = 50000\nout = { count = 2 }\n");
  const nlohmann::json original = playground.shell("cureduce check --json case").json();
  EXPECT_EQ(original["verdict"], "unsupported");
  EXPECT_THAT(original["message"].get<std::string>(), HasSubstr("kernel.cu:2: the `restrict`"));
  EXPECT_EQ(original["blind_spots"][0]["line"], 2);

  const nlohmann::json answer = reduce("case");
  EXPECT_EQ(answer["verdict"], "miscompile");
  EXPECT_TRUE(answer["blind_spots"].empty());
}

TEST_F(OracleKind, AToleranceMakesNoMiscompileOfAnApproximation) {
  playground.addCase("case",
                     "__global__ void k(float* out, float x) { *out = sinf(1.f) - sinf(x); }",
                     "[launch]\ngrid = 1\nblock = 1\n[compile]\ncompiler = \"nvrtc\"\n"
                     "[args]\nout = { count = 1 }\nx = 1\n[oracle]\nrel_tol = 0.1\n");
  const nlohmann::json answer = playground.shell("cureduce check --json case").json();
  EXPECT_EQ(answer["verdict"], "rounding");
  EXPECT_GT(answer["mismatch"]["max_error"], 0);
  EXPECT_LE(answer["mismatch"]["max_error"], answer["mismatch"]["bound"]);
  EXPECT_LT(answer["mismatch"]["bound"], 1e-5);
}

TEST_F(OracleKind, AFailureThatIsTheKernelsOwnEndsAsUndefined) {
  const nlohmann::json answer = reduce(knownCase("legal/assume_false"));
  EXPECT_EQ(answer["verdict"], "undefined");
  EXPECT_EQ(answer["findings"][0]["kind"], "assumption");
}

TEST_F(OracleKind, ARepairThatOnlyHidesAFindingIsRefused) {
  EXPECT_EQ(reduce(knownCase("legal/two_dynamic_shared"))["verdict"], "undefined");
}

TEST_F(OracleKind, TheLastBlockMayResetItsCounter) {
  playground.addCase(
      "case", "__global__ void k(unsigned* count) { if (atomicInc(count, 9) == 3) *count = 0; }",
      "[launch]\ngrid = 4\nblock = 1\n[compile]\ncompiler = \"nvrtc\"\n[args]\ncount = { count = 1 "
      "}\n");
  EXPECT_TRUE(playground.shell("cureduce check --json case").json().at("findings").empty());
}

TEST_F(OracleKind, AllowedFindingsAreListedButGiveNoVerdict) {
  playground.addCase("case", "__global__ void k(int* out) { float f = 1; *out = *(int*)&f; }",
                     "[launch]\ngrid = 1\nblock = 1\n[compile]\ncompiler = \"nvrtc\"\n[args]\nout "
                     "= { count = 1 }\n"
                     "[oracle]\nallow = [\"aliasing\"]\n");
  const nlohmann::json answer = playground.shell("cureduce check --json case").json();
  EXPECT_EQ(answer["verdict"], "agrees");
  EXPECT_EQ(answer["findings"][0]["allowed"], true);
}

TEST_F(OracleKind, AnExpectedAnswerThatTheSourceDoesNotGiveIsAWrongAnswer) {
  const fs::path folder =
      playground.addCase("case", mixer, mixerLaunch + "expected = { out = \"golden.bin\" }\n");
  writeFile(folder / "golden.bin", std::string(8, '\0'));
  const Invocation check = playground.shell("cureduce check case");
  EXPECT_EQ(check.status, 1);
  EXPECT_THAT(check.out,
              testing::AllOf(HasSubstr("wrong-answer"), HasSubstr("out[0] is 30, not 0")));
  EXPECT_THAT(playground.shell("cureduce reduce case").err, HasSubstr("expected_command"));
}

} // namespace
} // namespace cureduce
