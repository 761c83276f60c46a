#include "toolkit/flags/targets.h"

namespace cureduce {
namespace {

Compile builtWith(const std::string& flags) {
  Compile compile;
  addFlags(compile, {flags});
  return compile;
}

std::string spelt(const Target& target) { return target.ptxArch + " " + target.arch; }

TEST(Targets, AGpuRunsTheCodeThatTheDriverWouldPick) {
  const std::string list =
      "-gencode arch=compute_75,code=compute_75 -gencode "
      "arch=compute_80,code=sm_80 -gencode arch=compute_80,code=sm_86 "
      "-gencode code=sm_90,arch=compute_90 -gencode arch=compute_90a,code=sm_90a "
      "-gencode arch=compute_100f,code=sm_100f";
  for (const auto& [gpu, code] : std::map<std::string, std::string>{{"sm_75", "sm_75 sm_75"},
                                                                    {"sm_80", "sm_80 sm_80"},
                                                                    {"sm_89", "sm_80 sm_86"},
                                                                    {"sm_90", "sm_90a sm_90a"},
                                                                    {"sm_103", "sm_100f sm_100f"},
                                                                    {"sm_120", "sm_75 sm_120"}}) {
    Compile compile = builtWith(list);
    compile.arch = archToJudge(compile.flags, gpu);
    EXPECT_EQ(spelt(targetOf(compile)), code);
    EXPECT_EQ(archListOf(compile), "750,800,900,1000");
    const Compile alone = withOneTarget(compile);
    EXPECT_EQ(spelt(targetOf(alone)), code);
    EXPECT_EQ(normalizeFlags(alone.flags, "/"), alone.flags);
  }
}

TEST(Targets, WhereNoCodeRunsTheNewestIsJudged) {
  Compile compile =
      builtWith("-gencode arch=compute_86,code=sm_86 -gencode arch=compute_80,code=sm_80");
  compile.arch = archToJudge(compile.flags, "sm_90");
  EXPECT_EQ(compile.arch, "sm_86");
  EXPECT_THAT(noteOnTarget(compile).value_or(""), testing::HasSubstr("the code for sm_86"));
}

TEST(Targets, AProgramForAnOlderGpuKeepsItsMacros) {
  EXPECT_EQ(spelt(targetOf(runningOn(builtWith("-arch=sm_80"), "sm_90"))), "sm_80 sm_90");
  EXPECT_EQ(spelt(targetOf(runningOn(builtWith("-arch=sm_90a"), "sm_90"))), "sm_90a sm_90a");
  EXPECT_EQ(runningOn(builtWith("-arch=sm_100"), "sm_90"), builtWith("-arch=sm_90"));
  EXPECT_EQ(runningOn(builtWith("-arch=native"), "sm_90"), builtWith("-arch=sm_90"));
}

TEST(Targets, LinkTimeOptimisationIsNotClaimed) {
  EXPECT_THAT(noteOnTarget(builtWith("-gencode=arch=compute_90,code=lto_90")).value_or(""),
              testing::HasSubstr("without link-time optimisation"));
  EXPECT_EQ(noteOnTarget(builtWith("-arch=sm_90")), std::nullopt);
}

} // namespace
} // namespace cureduce
