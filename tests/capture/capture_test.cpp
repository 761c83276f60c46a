#include "tests/capture/support.h"

namespace cureduce {
namespace {

using testing::HasSubstr;

class Capture : public CaptureTest {
protected:
  /// A script that fills the cache and loads a module as CuPy would. `launcher` starts it.
  Invocation captureFromCupy(const std::string& launcher = "") const {
    fs::create_directories(playground / "cupy/_core/include");
    fs::copy(kernels, playground / "cupy/_core/include/all.cuh");
    fs::copy(builtFile("stand_in_program"), playground / "cupy/_core/module");
    writeFile(playground / "script", R"(cd "$CUPY_CACHE_DIR"
printf '\0_Z3addPKiPii\0' >a.cubin; echo '#include <all.cuh>' >a.cubin.cu
printf '\0other\0' >b.cubin; echo 'no code' >b.cubin.cu
"$OLDPWD/cupy/_core/module" start add)");
    return playground.shell("cureduce capture --kernel add -o case -- " + launcher + "bash script");
  }
};

TEST_F(Capture, ListsTheLaunches) {
  const nlohmann::json launches = capture("", "start ten").json()["launches"];
  ASSERT_EQ(launches.size(), 10);
  EXPECT_EQ(launches[2]["kernel"], "ops::scale<3>");
  EXPECT_EQ(launches[2]["block"], nlohmann::json({32, 1, 1}));
  EXPECT_THAT(playground.shell("cureduce capture -- stand_in_program start add").out,
              HasSubstr("1  1x1x1           32x1x1      add\n"));
}

TEST_F(Capture, CountsOnlyTheLaunchesOfTheNamedKernel) {
  EXPECT_EQ(capture("--kernel scale --launch 3", "start ten").json()["launch"], 5);
  EXPECT_EQ(capture("--kernel 'ops::scale< 3 >'", "start ten").json()["launch"], 3);
}

TEST_F(Capture, WaitsForEarlierLaunchesBeforeItReads) {
  EXPECT_EQ(capture("--launch 2", "start ten").json()["replays"], true);
  EXPECT_THAT(readFile(playground / "case/case.toml"), HasSubstr("2, 3, 4"));
}

TEST_F(Capture, FindsTheOneWrongLaunchOfTenAndPassesOverALibrarys) {
  const Invocation found = capture("--launch first-wrong", "start library ten");
  EXPECT_EQ(found.json()["launch"], 9);
  EXPECT_THAT(found.err, HasSubstr("launch 1 (library_kernel) is passed over"));
  EXPECT_THAT(found.err, HasSubstr("launch 9 (ops::scale<2>) differs from the reference: data[5]"));
  // Only the stand-in gets it wrong.
  EXPECT_EQ(found.json()["replays"], false);
}

TEST_F(Capture, TakesAFaultForWrong) {
  const Invocation found = capture("--launch first-wrong", "start add faults");
  EXPECT_EQ(found.json()["launch"], 2);
  EXPECT_THAT(found.err, HasSubstr("CUDA_ERROR_ILLEGAL_ADDRESS"));
}

TEST_F(Capture, BlamesNoKernelForARefusedLaunchOrAFailingMachine) {
  expectRefusal(capture("--launch 1", "start refused"), 2, "the driver refuses it (error 1)");
  expectRefusal(capture("--launch first-wrong", "start ecc"), 3, "error 214 in the program");
  expectRefusal(capture("--launch 2", "start ecc add"), 3, "through no fault of a kernel");
}

TEST_F(Capture, TakesNoNeighboursFaultForWrong) {
  expectRefusal(capture("--launch first-wrong", "start faults", "STAND_IN_MPS=1"), 1, "under MPS");
}

TEST_F(Capture, ShowsAndRecordsAFindingWhereNoLaunchDiffers) {
  const Invocation found = capture("--launch first-wrong", "start add overrun");
  EXPECT_EQ(found.status, 1);
  EXPECT_EQ(found.json()["launch"], 2);
  EXPECT_THAT(found.err, HasSubstr("judging launch 1 (add)"));
  EXPECT_THAT(found.err, HasSubstr("kernels.cu:9: error: "));
  EXPECT_THAT(readFile(playground / "case/case.toml"), HasSubstr("n = 9"));
}

TEST_F(Capture, SaysWhyASourceDoesNotCompile) {
  writeFile(playground / "broken.cu", "__global__ void add(const int*, int*, int) { oops; }");
  expectRefusal(playground.shell("cureduce capture --launch first-wrong -o case --source broken.cu "
                                 "-- stand_in_program start add"),
                2, "oops");
}

TEST_F(Capture, GivesTheSourceTheArchitectureOfThePtx) {
  // The stand-in adds 1.
  const Invocation found = capture("--launch first-wrong '--flag=-DSTEP=(__CUDA_ARCH__-749)'",
                                   "start add", "STAND_IN_PTX=75");
  expectRefusal(found, 1, "none of 1 launches is known to differ from the reference\n");
}

TEST_F(Capture, TakesOnlyTheSlicesOfAHugePoolThatTheKernelNeeds) {
  EXPECT_THAT(caseOf("huge-pool"), HasSubstr("n = 32"));
  EXPECT_EQ(verdict(), "agrees");
}

TEST_F(Capture, JudgesALaunchInAPoolOfAnySize) {
  for (const std::string pool : {"huge-pool", "whole-gpu"}) {
    const Invocation found =
        capture("--launch first-wrong", fmt::format("start {0} wrong-in-{0}", pool));
    EXPECT_THAT(found.err, HasSubstr("launch 2 (add) differs from the reference")) << pool;
    EXPECT_THAT(found.err, Not(HasSubstr("passed over"))) << pool;
  }
}

TEST_F(Capture, KeepsJaxFromTakingTheGpuAsOneAllocationUnlessTheUserChooses) {
  const auto seenWith = [&](const std::string& variables) {
    return playground
        .shell(variables + " cureduce capture -- printenv XLA_PYTHON_CLIENT_PREALLOCATE")
        .out;
  };
  EXPECT_EQ(seenWith(""), "false\n");
  EXPECT_EQ(seenWith("XLA_PYTHON_CLIENT_PREALLOCATE=true"), "true\n");
}

TEST_F(Capture, StopsWaitingForWorkThatWaitsForAnotherThreadsLaunch) {
  expectRefusal(capture("--launch 2", "start two-threads"), 2, "does not end, and may be waiting");
}

TEST_F(Capture, SaysWhenNoLaunchIsWrong) {
  expectRefusal(capture("--launch first-wrong", "start ten-right"), 1, "none of 10 launches");
}

TEST_F(Capture, SaysWhyTheLaunchDidNotCome) {
  expectRefusal(capture("--launch 1", ""), 2, "launched no kernel: it never started a CUDA driver");
  expectRefusal(capture("", "start fail"), 2, "exited with status 3, and launched no kernel");
  expectRefusal(capture("--launch 2", "start add crash"), 2, "killed by signal 11");
  expectRefusal(capture("--kernel ad", "start add"), 2, "did you mean 'add'");
  expectRefusal(capture("--launch 1", "start graph"), 2, "cannot be taken apart");
  expectRefusal(capture("--launch 2", "start faults add"), 2, "earlier work on the GPU has failed");
}

TEST_F(Capture, LeavesNoCaseWhereTheProgramDiesWithinTheLaunch) {
  expectRefusal(capture("--launch 1", "start dies-within"), 2, "its process ended");
}

TEST_F(Capture, KeepsTheCaseWhereTheProgramCrashesLater) {
  const Invocation captured = capture("--launch 1", "start add crash");
  EXPECT_EQ(captured.json()["program_status"], 139);
  EXPECT_THAT(captured.err, HasSubstr("killed by signal 11"));
  EXPECT_EQ(verdict(), "agrees");
}

TEST_F(Capture, SeesTheLaunchesOfForkedProcesses) {
  EXPECT_EQ(capture("", "fork start add").json()["launches"].size(), 2);
  EXPECT_EQ(capture("--launch 1", "detach start add").json()["replays"], true);
}

TEST_F(Capture, FindsAProcessThatHasAnotherNumberInItsContainer) {
  const std::string container = "unshare --map-root-user --pid --fork ";
  if (playground.shell(container + "true").status != 0)
    GTEST_SKIP() << "a container needs user namespaces";
  EXPECT_EQ(captureFromCupy(container).status, 0);
}

TEST_F(Capture, LetsTheProgramRunOnInTheUsersEnvironment) {
  EXPECT_THAT(playground
                  .shell("GREETING=hello cureduce capture --launch 1 -o case --source " +
                         kernels.string() + " -- stand_in_program start add add greet")
                  .out,
              testing::StartsWith("hello\nRecorded launch 1 (add)"));
}

TEST_F(Capture, RefusesBadArguments) {
  expectRefusal(capture("--launch 0", "start add"), 2, "a number from 1 up");
  expectRefusal(capture("--launch 1 --source gone.cu", "start add"), 2, "there is no file gone.cu");
  expectRefusal(playground.shell("cureduce capture -- ./gone"), 2, "cannot start ./gone");
  expectRefusal(playground.shell("cureduce capture --launch 1 -- true"), 2, "with -o");
  expectRefusal(
      playground.shell("cureduce capture --launch 1 -o case -- stand_in_program start add"), 2,
      "name the file with --source");
}

TEST_F(Capture, RefusesASourceThatIsNotTheProgramsOwn) {
  writeFile(playground / "other.cu", "__global__ void add(const int* in, int* out, long n) {}");
  expectRefusal(playground.shell("cureduce capture --launch 1 -o case --source other.cu -- "
                                 "stand_in_program start add"),
                2, "n has 4 bytes in the program and 8 in the source");
}

TEST_F(Capture, LeavesOtherWorkInItsFolderAlone) {
  playground.addCase("case", "mine", "");
  EXPECT_THAT(capture("--launch 1", "start add").err, HasSubstr("holds other work"));
  EXPECT_EQ(readFile(playground / "case/kernel.cu"), "mine");
}

TEST_F(Capture, SaysWhenCuptiRefuses) {
  expectRefusal(playground.shell("STAND_IN_PROFILER=1 cureduce capture -- stand_in_program start"),
                3, "no profiler may run");
  expectRefusal(
      playground.shell("STAND_IN_NO_CALLBACKS=1 cureduce capture -- stand_in_program start"), 3,
      "no newer major release than the driver");
}

TEST_F(Capture, CopiesTheSourceFromCupysCacheAndFindsItsHeaders) {
  EXPECT_EQ(captureFromCupy().status, 0);
  EXPECT_EQ(readFile(playground / "case/kernel.cu"), "#include <all.cuh>\n");
  EXPECT_THAT(readFile(playground / "case/case.toml"), HasSubstr("--ftz=true"));
  EXPECT_EQ(verdict(), "agrees");
}

} // namespace
} // namespace cureduce
