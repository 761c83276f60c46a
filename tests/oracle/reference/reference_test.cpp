#include "tests/frontend/support.h"
#include "tests/oracle/reference/back_end_leak.h"
#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

using testing::HasSubstr;

TEST(Reference, RefusesASourceThatDoesNotCompile) {
  EXPECT_THAT(refusalOf([] { runOnReference("*out = missing;"); }), HasSubstr("missing"));
}

TEST(Reference, IsUnsupportedWhereTheBackEndGivesUp) {
  [[maybe_unused]] const KnownBackEndLeak leak;
  const Execution execution =
      runOnReference("__device__ void* x = &x; __global__ void k(void** p) { *p = x; }")
          .outcome.execution;
  EXPECT_EQ(execution.end, End::Unsupported);
  EXPECT_THAT(execution.detail, HasSubstr("Circular"));
}

TEST(Reference, NeedsAGridThatTheKernelsClustersFit) {
  const Execution execution =
      runOnReference("__global__ void __cluster_dims__(1, 2) k() {}").outcome.execution;
  EXPECT_EQ(execution.end, End::Unsupported);
  EXPECT_THAT(execution.detail, HasSubstr("cluster"));
  expectAccepted("__global__ void __cluster_dims__(1, 1, 1) k() {}");
}

TEST(Reference, RunsInitializersThatPointToSharedVariables) {
  const ReferenceRun run = runOnReference(R"(
    __shared__ int a[2], b[2];
    int* tiles[] = {a, b + 1};
    struct { int* p; } view{b};
    *tiles[1] = 7;
    *out = view.p[1];)");
  EXPECT_EQ(textOf(run.outcome.findings), "");
  EXPECT_EQ(run.word(0), 7);
}

} // namespace
} // namespace cureduce
