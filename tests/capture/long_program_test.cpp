#include "capture/whole_program.h"
#include "tests/helpers/emulated_gpu.h"

namespace cureduce::capture {
namespace {

Captured pastTheBudget(const std::string& step) {
  EmulatedGpu gpu;
  const Playground playground;
  return captureCommand(gpu,
                        {.command = {{builtFile("stand_in_program"), "start", step}},
                         .sources = {"tests/helpers/stand_in_cuda/kernels.cu"},
                         .choices = {.stepsToSample = 1},
                         .output = playground / "case"},
                        [](const std::string&) {});
}

TEST(LongProgram, PastTheBudgetOnlyALaunchThatDiffersOnTheGpuIsJudged) {
  // Had a comparison changed the program's data, an earlier launch would be the wrong one.
  const Captured captured = pastTheBudget("wrong-later");
  EXPECT_EQ(captured.launch.number, 4U);
  EXPECT_EQ(captured.assessment.level, LaunchAssessment::Level::Wrong);
  const Skipped skipped = captured.coverage.skipped().at(0);
  EXPECT_EQ(std::pair(skipped.first.number, skipped.count), std::pair(2UL, 2UL));
  EXPECT_THAT(skipped.reason, testing::HasSubstr("only compared with an unoptimised build"));
}

TEST(LongProgram, LaunchesOfAPausedKernelAreCounted) {
  RunningProgram program({{builtFile("stand_in_program"), "start", "ten-right"}}, findToolkit());
  std::uint64_t held = 0;
  for (; const std::optional<HeldLaunch> launch = program.nextLaunch(); ++held)
    launch->pauseKernel();
  EXPECT_EQ(program.launches(), 10U);
  EXPECT_EQ(held + program.pausedLaunches(), 10U);
}

TEST(LongProgram, ALaunchThatFaultsInItsComparisonIsRecordedInASecondRun) {
  const Captured captured = pastTheBudget("faults-later");
  EXPECT_EQ(captured.launch.number, 4U);
  EXPECT_EQ(captured.result.end, End::Fault);
}

} // namespace
} // namespace cureduce::capture
