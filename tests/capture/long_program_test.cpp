#include "capture/whole_program.h"
#include "tests/helpers/emulated_gpu.h"

namespace cureduce::capture {
namespace {

Captured pastTheBudget(const std::string& step, bool needsCase = true) {
  EmulatedGpu gpu;
  const Playground playground;
  return captureCommand(gpu,
                        {.command = {{builtFile("stand_in_program"), "start", step}},
                         .sources = {"tests/helpers/stand_in_cuda/kernels.cu"},
                         .choices = {.stepsToSample = 1},
                         .output = playground / "case",
                         .needsCase = needsCase},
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

TEST(LongProgram, AKernelWithoutSourceIsOnlyCountedOnceItHasComeOften) {
  const Playground playground;
  const nlohmann::json coverage =
      playground
          .shell(fmt::format("cureduce check --json --source '{}' -- stand_in_program start "
                             "add $(yes library | head -n 2000)",
                             fs::absolute("tests/helpers/stand_in_cuda/kernels.cu").string()))
          .json()["coverage"];
  EXPECT_EQ(coverage["of_launches"], 2001);
  ASSERT_EQ(coverage["skipped"].size(), 2);
  EXPECT_GE(coverage["skipped"][0]["count"], 100);
  EXPECT_THAT(coverage["skipped"][1]["reason"], testing::HasSubstr("was only counted"));
}

TEST(LongProgram, AnEarlyLaunchDoesNotFollowOneThatCameBeforeAPausedLaunch) {
  Command command{{builtFile("stand_in_program"), "start"}};
  // Two launches in a row are not always within one pause.
  for (int round = 0; round < 20; ++round)
    command.words.insert(command.words.end(), {"library", "library", "early"});
  RunningProgram program(command, findToolkit());
  unsigned afterPauses = 0;
  while (const std::optional<HeldLaunch> launch = program.nextLaunch())
    if (launch->symbol() == "library_kernel") {
      launch->pauseKernel();
    } else if (launch->greeting().paused != 0) {
      ++afterPauses;
      EXPECT_EQ(launch->greeting().ahead, 0U);
    }
  EXPECT_GT(afterPauses, 0U);
}

TEST(LongProgram, ALaunchThatFaultsInItsComparisonIsRecordedInASecondRun) {
  const Captured captured = pastTheBudget("faults-later");
  EXPECT_EQ(captured.launch.number, 4U);
  EXPECT_EQ(captured.result.end, End::Fault);
}

TEST(LongProgram, OfMuchDataOnlyWhatTheSampleUsesIsRead) {
  // With zeros for the indices, or for the data that they lead to, the launch would seem wrong.
  const Captured captured = pastTheBudget("large", false);
  EXPECT_EQ(captured.assessment.level, LaunchAssessment::Level::Sampled);
  EXPECT_THAT([] { pastTheBudget("large"); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("no case can stand for it")));
}

TEST(LongProgram, AllDataIsReadWhereTheBuildsDifferOutsideTheSample) {
  const Captured captured = pastTheBudget("large-wrong-inside");
  EXPECT_EQ(captured.result.buffers.at(1).used(), (ByteRanges{{0, Blob::largeSize}}));
}

TEST(LongProgram, AWrongSampleGetsAllItsDataInASecondRun) {
  const Captured captured = pastTheBudget("large-wrong-in-both");
  EXPECT_EQ(captured.assessment.level, LaunchAssessment::Level::Wrong);
  EXPECT_EQ(captured.result.buffers.at(1).used(), (ByteRanges{{0, Blob::largeSize}}));
}

} // namespace
} // namespace cureduce::capture
