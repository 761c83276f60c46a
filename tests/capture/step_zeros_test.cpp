#include "capture/binaries.h"
#include "capture/step_zeros.h"
#include "tests/helpers/emulated_gpu.h"

namespace cureduce::capture {
namespace {

const std::string twoKernels = "__device__ __noinline__ int two() { return 2; }\n"
                               "__global__ void one(int* p) { *p = 1; }\n"
                               "__global__ void other(int* p) { *p = two(); }\n";

TEST(StepZeros, ACubinNamesItsKernelsAndNoOtherFunction) {
  EmulatedGpu workers;
  const Compilation built = workers.compile(
      {workers.toolkit(), {.arch = "sm_90", .flags = {"-G"}}, twoKernels, {"one"}, {}, true});
  EXPECT_THAT(kernelsIn(asText(built.module.cubin.bytes())),
              testing::UnorderedElementsAre("_Z3onePi", "_Z5otherPi"));
}

TEST(StepZeros, AnExpectedKernelIsReadOnceAndOutlastsAHalt) {
  EmulatedGpu workers;
  const Playground playground;
  const fs::path source = playground / "two.cu";
  writeFile(source, twoKernels);
  const Case one{.kernel = "_Z3onePi", .compile = {.arch = "sm_90"}};
  const Case other{.kernel = "_Z5otherPi", .compile = one.compile};
  const Case expected = workers.stepZero(source, other);
  StepZeros stepZeros(workers, 2);

  workers.halt();
  stepZeros.expect(source, one, {one.kernel});
  EXPECT_THROW(stepZeros.of(source, one), Error);
  workers.resume();
  EXPECT_THAT(stepZeros.of(source, one).source.text, testing::HasSubstr("*p = 1"));

  stepZeros.expect(source, one, {other.kernel});
  EXPECT_EQ(stepZeros.of(source, other), expected);
  fs::remove(source);
  EXPECT_EQ(stepZeros.of(source, other), expected);
}

} // namespace
} // namespace cureduce::capture
