#include "tests/cli/queue_fixture.h"

namespace cureduce {
namespace {

using testing::HasSubstr;

/// Its case leaves a zero, as the stand-in GPU does.
class Machines : public QueueFixture {
protected:
  Machines() {
    playground.addCase("inbox/zero",
                       "__constant__ int zero;\n__global__ void k(int* out) { *out = zero; }\n",
                       std::string(oneThread) + "[globals]\nzero = 0\n");
  }

  Invocation check(const std::string& variables, const std::string& options = "") const {
    return playground.shell(
        fmt::format("{} {} cureduce check inbox/zero {}", withGpu(), variables, options));
  }

  static void expectError(const Invocation& invocation, int status, const std::string& message) {
    EXPECT_EQ(invocation.status, status) << invocation.out << invocation.err;
    EXPECT_THAT(invocation.err, HasSubstr(message));
  }
};

TEST_F(Machines, ADriverThatCannotStartIsNamedWhereTheGpuIsAskedFor) {
  for (const auto& [failure, cause] :
       std::map<std::string, std::string>{{"cuInit 34", "the toolkit's stub"},
                                          {"cuInit 100", "no device, with CUDA_VISIBLE_DEVICES=''"},
                                          {"cuInit 803", "of different versions"},
                                          {"cuInit 804", "cuda-compat"},
                                          {"cuInit 1", "error 1 in cuInit"},
                                          {"cuDevicePrimaryCtxRetain 2", "out of memory"}})
    expectError(check(fmt::format("GPU_FAILS='{}'", failure), "--device gpu"), 3, cause);
}

TEST_F(Machines, TheEmulatorStandsInForABrokenGpuWithANoteAndForAnAbsentOneWithout) {
  expectError(check("GPU_FAILS='cuInit 803'"), 0, "the GPU cannot be used: libcuda.so.1 and");
  const Invocation absent = check("GPU_FAILS='cuInit 100'");
  EXPECT_EQ(absent.status, 0);
  EXPECT_EQ(absent.err, "");
}

TEST_F(Machines, ALargeInputArrivesWholeInEachOfSeveralLaunches) {
  playground.addCase("large", "__global__ void k(const int* in) {}\n",
                     "[launch]\ngrid = 1\nblock = 1\n[args]\n"
                     "in = { count = 5000000, random = { seed = 1 } }\n[oracle]\nruns = 3\n");
  const Invocation checked = playground.shell(withGpu() + " cureduce check large --device gpu");
  EXPECT_THAT(checked.out, testing::StartsWith("agrees: ")) << checked.err;
}

TEST_F(Machines, AFailureOfTheMachineWithinALaunchIsNoVerdict) {
  for (const auto& [failure, cause] :
       std::map<std::string, std::string>{{"cuMemAlloc_v2 2", "out of memory"},
                                          {"cuModuleGetGlobal_v2 2", "out of memory"},
                                          {"cuMemcpyHtoD_v2 999", "error 999"},
                                          {"cuStreamQuery 214", "error 214"},
                                          {"cuStreamQuery 702", "watchdog"}})
    expectError(check(fmt::format("GPU_FAILS='{}'", failure)), 3, cause);
}

TEST_F(Machines, AFaultIsTheKernelsAndARefusedLaunchTheCases) {
  EXPECT_THAT(check("GPU_FAILS='cuStreamQuery 700'").out, HasSubstr("ILLEGAL_ADDRESS"));
  expectError(check("GPU_FAILS='cuLaunchKernelEx 701'"), 2, "cuLaunchKernel");
  EXPECT_EQ(check("GPU_FAILS='cuModuleGetGlobal_v2 500'").status, 0);
}

TEST_F(Machines, UnderMpsOnlyAFaultThatRepeatsIsTheKernels) {
  writeFile(playground / "fault", "");
  EXPECT_EQ(check("GPU_NEIGHBOUR=$PWD/fault").status, 0);
  EXPECT_FALSE(fs::exists(playground / "fault"));
  EXPECT_THAT(check("GPU_NEIGHBOUR=none GPU_FAILS='cuStreamQuery 700'").out,
              HasSubstr("ILLEGAL_ADDRESS"));
}

TEST_F(Machines, AnOlderDriverRunsTheCodeOfItsOwnMajorReleaseOnly) {
  const std::string toolkit = "--toolkit $STAND_IN --json";
  const std::string newer = "PTX_RELEASE=14.4 ";
  EXPECT_EQ(check(newer + "GPU_DRIVER=14000", toolkit).json()["device"], "gpu");
  expectError(check(newer + "GPU_DRIVER=13090", toolkit), 3,
              "the driver is for CUDA 13.9, and cannot run this code of CUDA 14.4");
  expectError(check(newer + "GPU_DRIVER=14000 GPU_FAILS='cuModuleLoadData 200'", toolkit), 3,
              "the driver is for CUDA 14.0");
}

TEST_F(Machines, AnExclusiveGpuServesOneRunnerAndIsNamedWhereAnotherHoldsIt) {
  for (const char* name : {"a", "b", "c"})
    addKernel(name, fmt::format("*out = *out * '{}';", name));
  queue("add inbox");
  const std::string run = withGpu() + " GPU_EXCLUSIVE=$PWD/context cureduce queue run -j4";
  expectError(playground.shell("exec 9>context; flock 9; " + run), 3, "exclusive mode");
  EXPECT_EQ(queue("list --state queued")["entries"].size(), 4);

  EXPECT_EQ(playground.shell(run).status, 0);
  for (const auto& [name, entry] : entries())
    EXPECT_THAT(entry["setup"].dump(), HasSubstr("on stand-in")) << name;
}

TEST_F(Machines, AnNvrtcThatCannotWorkIsNotBlamedOnTheCase) {
  const std::string options = "--toolkit $STAND_IN --device emulator";
  expectError(check("NVRTC_MAJOR=11", options), 3, "12.0 or later is needed");
  expectError(check("NVRTC_RESULT=1", options), 3, "NVRTC_ERROR_OUT_OF_MEMORY");
  expectError(check("NVRTC_RESULT=7", options), 3, "NVRTC_ERROR_BUILTIN_OPERATION_FAILURE");
}

// $OTHER_TOOLKITS lists roots and bare libraries, with spaces between.
TEST_F(Machines, EachOtherToolkitJudgesCasesWithHalfAndCub) {
  const char* toolkits = std::getenv("OTHER_TOOLKITS");
  if (toolkits == nullptr)
    GTEST_SKIP() << "OTHER_TOOLKITS is not set";
  std::istringstream paths(toolkits);
  for (std::string path; paths >> path;)
    for (const char* name : {"defined/half_and_bfloat16", "applications/motion_search"}) {
      const Invocation checked = playground.shell(
          fmt::format("cureduce check --json {} --toolkit {}", knownCase(name), path));
      EXPECT_EQ(checked.json()["verdict"], "agrees") << path << checked.err;
    }
}

} // namespace
} // namespace cureduce
