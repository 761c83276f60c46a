#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

TEST(Alignment, ThatADeclarationLacksIsAWarning) {
  const ReferenceRun run =
      runOnReference("char pad = 0, c[16]; *(int4*)c = int4{}; *out = c[n] + pad;");
  EXPECT_EQ(textOf(run.outcome.findings), "");
  EXPECT_THAT(run.warnings, testing::Contains("under-aligned"));
}

TEST(Alignment, ThatADeclarationLacksIsSeenThroughCalls) {
  const auto warningsWith = [](const std::string& attribute) {
    return runOnReference("__device__ void clear(char* p) { *(int4*)p = int4{}; }"
                          "__global__ void k() { " +
                          attribute + " __shared__ char c[16]; clear(c); }")
        .warnings;
  };
  EXPECT_THAT(warningsWith(""), testing::Contains("under-aligned"));
  EXPECT_THAT(warningsWith("alignas(16)"), testing::IsEmpty());
}

} // namespace
} // namespace cureduce
