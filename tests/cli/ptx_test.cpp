// Cases in PTX, with every command and oracle that needs no GPU.

#include "tests/helpers/playground.h"
#include "toolkit/toolkit.h"

namespace cureduce {
namespace {

using testing::HasSubstr;
using testing::Not;

class PtxCase : public testing::Test {
protected:
  PtxCase() { fs::copy("examples/ptx", playground / "case"); }

  /// After `sed` has edited the case's files.
  Invocation after(const std::string& edits, const std::string& line) const {
    return playground.shell(fmt::format("sed -i '{}' case/* && cureduce {}", edits, line));
  }

  const Playground playground;
};

TEST_F(PtxCase, IsUnverifiedWithoutAGpuAndRunsOnTheReference) {
  EXPECT_EQ(after("", "check case --json").json()["verdict"], "unverified");
  EXPECT_EQ(after("", "run case --on reference -o out").status, 0);
  std::array<std::int32_t, 4> mix{};
  readFile(playground / "out/arg1.bin").copy(reinterpret_cast<char*>(mix.data()), sizeof mix);
  EXPECT_THAT(mix, testing::ElementsAre(-9, 3, -24576, -24576));
}

TEST_F(PtxCase, AFindingNamesTheLineOfPtxAndOfPython) {
  const Invocation run = after("s/arg2 = 100/arg2 = 101/", "check case");
  EXPECT_THAT(run.out, HasSubstr("out-of-bounds"));
  EXPECT_THAT(run.out, HasSubstr("kernel.ptx:29"));
  EXPECT_THAT(run.out, HasSubstr("mix.py:5"));
}

TEST_F(PtxCase, RegistersStartUnset) {
  EXPECT_EQ(after("/ld.param.u32 %r7/d", "check case --json").json()["findings"][0]["kind"],
            "uninitialized");
}

TEST_F(PtxCase, ItsOwnFaultReduces) {
  const nlohmann::json result =
      after("s/arg2 = 100/arg2 = 101/", "reduce case --own-fault --json -o out").json();
  EXPECT_EQ(result["instructions_before"], 19);
  EXPECT_LE(result["instructions_after"], 7);
  EXPECT_THAT(playground.shell("cureduce check out").out, HasSubstr("out-of-bounds"));
}

TEST_F(PtxCase, BadPtxGetsTheMessageOfPtxas) {
  for (const char* edit : {"s/neg.s16/neg.s61/", "s/done:/done/"}) {
    const Invocation run = after(edit, "check case");
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr("ptxas refuses the source"));
    EXPECT_THAT(run.err, HasSubstr("kernel.ptx"));
  }
}

TEST_F(PtxCase, ACrashOfPtxasReduces) {
  writeFile(playground / "ptxas",
            fmt::format("#!/bin/sh\ngrep -qs shr.s32 kernel.ptx && kill -SEGV $$\nexec {} \"$@\"\n",
                        findToolkit().ptxas));
  const Invocation run = playground.shell(
      "chmod +x ptxas; echo '[oracle]\nkind = \"compiler-crash\"' >>case/case.toml; "
      "cureduce reduce case --toolkit ./ptxas --json -o out");
  EXPECT_EQ(run.json()["verdict"], "compiler-crash") << run.err;
  EXPECT_LE(run.json()["instructions_after"], 4);
}

TEST_F(PtxCase, AScriptOracleSeesKernelPtx) {
  const Invocation run = playground.shell(
      "echo '[oracle]\nkind = \"script\"\ncommand = \"grep -q neg.s16 kernel.ptx\"' "
      ">>case/case.toml; cureduce reduce case --json -o out");
  EXPECT_LE(run.json()["instructions_after"], 4) << run.err;
}

TEST_F(PtxCase, InitWritesACaseThatCheckReads) {
  const Invocation run = playground.shell("cd case; rm case.toml; cureduce init kernel.ptx");
  ASSERT_EQ(run.status, 0) << run.err;
  const std::string text = readFile(playground / "case/case.toml");
  EXPECT_THAT(text, HasSubstr("arg0 = {"));
  EXPECT_THAT(text, Not(HasSubstr("arg2 = {")));
  EXPECT_NE(playground.shell("cureduce check case").status, 2);
}

TEST_F(PtxCase, AParameterMayBeBytesWithPointersInThem) {
  const Invocation run = after(R"(s/.u64 mix_param_0,/.align 8 .b8 mix_param_0[16],/
s/\[mix_param_0\]/[mix_param_0+8]/
s/^arg0 =/arg0.bytes = "01000000000000000000000000000000"\narg0.pointers.8 =/)",
                               "run case --on reference -o out");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(readFile(playground / "out/arg1.bin").front(), -9);
}

} // namespace
} // namespace cureduce
