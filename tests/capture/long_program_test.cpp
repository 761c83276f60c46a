#include "capture/whole_program.h"
#include "tests/helpers/emulated_gpu.h"

namespace cureduce::capture {
namespace {

TEST(LongProgram, PastTheBudgetOnlyALaunchThatDiffersOnTheGpuIsJudged) {
  EmulatedGpu gpu;
  const Playground playground;
  const Captured captured = captureCommand(
      gpu,
      {.command = {{builtFile("stand_in_program"), "start", "add", "add", "add", "wrong-add"}},
       .sources = {"tests/helpers/stand_in_cuda/kernels.cu"},
       .choices = {.stepsToSample = 1},
       .output = playground / "case"},
      [](const std::string&) {});
  EXPECT_EQ(captured.launch.number, 4U);
  EXPECT_EQ(captured.assessment.level, LaunchAssessment::Level::Wrong);
  const Skipped skipped = captured.coverage.skipped().at(0);
  EXPECT_EQ(std::pair(skipped.first.number, skipped.count), std::pair(2UL, 2UL));
  EXPECT_THAT(skipped.reason, testing::HasSubstr("only compared with an unoptimised build"));
}

} // namespace
} // namespace cureduce::capture
