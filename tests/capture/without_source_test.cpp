// Programs that bring no source: their kernels are captured as PTX.

#include "tests/capture/support.h"
#include "toolkit/toolkit.h"

namespace cureduce {
namespace {

using testing::HasSubstr;
using testing::Not;

class WithoutSource : public CaptureTest {
protected:
  /// Runs the toolkit's programs, with KERNELS for the source of the stand-in's kernels.
  void build(const std::string& line) const {
    const Invocation built = playground.shell(
        fmt::format("set -e; PATH={}:$PATH; KERNELS='{}'; {}",
                    fs::path(findToolkit().ptxas).parent_path().string(), kernels.string(), line));
    ASSERT_EQ(built.status, 0) << built.err;
  }

  Invocation captureFrom(const std::string& image, const std::string& steps = "add") const {
    return playground.shell(
        fmt::format("STAND_IN_IMAGE={} STAND_IN_TEXT=kept.txt cureduce capture --json -o case "
                    "--launch 1 -- stand_in_program start {}",
                    image, steps));
  }

  std::string caseFrom(const std::string& image, const std::string& steps = "add") const {
    const Invocation invocation = captureFrom(image, steps);
    EXPECT_EQ(invocation.json()["replays"], true) << invocation.err;
    return invocation.status == 0 ? readFile(playground / "case/case.toml") : "";
  }
};

TEST_F(WithoutSource, AFatBinaryGivesItsPtxHoweverItIsPacked) {
  for (const char* mode : {"none", "speed", "size"}) {
    build(fmt::format("nvcc -arch=sm_90 -fatbin --compress-mode={} -Xptxas -O1 $KERNELS -o image",
                      mode));
    const std::string text = caseFrom("image");
    EXPECT_THAT(text, HasSubstr("source = \"kernel.ptx\""));
    EXPECT_THAT(text, HasSubstr("flags = [\"-O1\"]"));
    EXPECT_THAT(text, HasSubstr("arg2 = 30"));
  }
}

TEST_F(WithoutSource, PtxOfAnotherArchitectureIsNotTheKernels) {
  build("nvcc -gencode arch=compute_90,code=sm_90 -gencode arch=compute_80,code=compute_80 "
        "-fatbin $KERNELS -o image");
  expectRefusal(captureFrom("image"), 2, "the program holds no PTX for it");
}

TEST_F(WithoutSource, OfTheTextsInMemoryOnlyThatOfTheMachineCodeIsTaken) {
  build("nvcc -arch=sm_90 -ptx $KERNELS -o right.txt; nvcc -arch=sm_90 -ptx -DSTEP=2 $KERNELS -o "
        "kept.txt; ptxas -arch=sm_90 right.txt -o image");
  expectRefusal(captureFrom("image", "keep-text add"), 2, "gives its machine code");
  build("cp right.txt kept.txt");
  EXPECT_THAT(caseFrom("image", "keep-text add"), HasSubstr("kernel = \"_Z3addPKiPii\""));
}

TEST_F(WithoutSource, ACubinWithLineTablesHoldsItsPtx) {
  build("nvcc -arch=sm_90 -cubin -lineinfo $KERNELS -o image");
  EXPECT_THAT(caseFrom("image"), HasSubstr("--generate-line-info"));
}

TEST_F(WithoutSource, WordsThatPointIntoAllocationsArePointers) {
  build("nvcc -arch=sm_90 -ptx $KERNELS -o image");
  EXPECT_THAT(caseFrom("image", "struct"), HasSubstr("pointers"));
  EXPECT_THAT(caseFrom("image", "unaligned"), HasSubstr("capturedBuffers"));
  EXPECT_THAT(caseFrom("image", "range"), HasSubstr("within"));
  EXPECT_THAT(caseFrom("image", "huge-pool"), Not(HasSubstr("null")));
}

TEST_F(WithoutSource, PointersInBuffersAreNoFaultOfTheKernel) {
  build("nvcc -arch=sm_90 -ptx $KERNELS -o image");
  expectRefusal(captureFrom("image", "table"), 2, "its buffers hold pointers");
}

TEST_F(WithoutSource, CheckTakesACommandAndGoesOnWithItsFirstBadLaunch) {
  build("nvcc -arch=sm_90 -fatbin $KERNELS -o image");
  const Invocation run = playground.shell(
      "STAND_IN_IMAGE=image cureduce check --json -- stand_in_program start add wrong-add add");
  EXPECT_THAT(run.err, HasSubstr("launch 2 (add) differs from the reference"));
  EXPECT_EQ(run.json()["verdict"], "unverified");
  EXPECT_THAT(playground.shell("cureduce check one two").err, HasSubstr("one argument too many"));
}

TEST_F(WithoutSource, TheKernelsOfAGraphAreLaunchesAndRunOnce) {
  const Invocation run = capture("--launch first-wrong", "start ten-in-graph");
  EXPECT_EQ(run.json()["launch"], 8) << run.err;
  EXPECT_THAT(run.err, HasSubstr("result 67\n"));
}

} // namespace
} // namespace cureduce
