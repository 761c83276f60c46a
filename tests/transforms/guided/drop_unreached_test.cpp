#include "tests/transforms/guided/observed_example.h"

namespace cureduce::transforms::test {
namespace {

TEST(DropUnreached, FoldsConditionsAndElseOnlyDropsWhatNeverRan) {
  expectResults(
      "drop-unreached",
      observed({inKernel("if (a > 9) out[1] = b; else { out[2] = 1; } *out = a < 4 ? a : 0;")}),
      {kernel("int* out, int a", "out[2] = 1; *out = a;"),
       kernel("int* out, int a", "if (a > 9) ; else { out[2] = 1; } *out = a < 4 ? a : 0;")});
}

TEST(DropUnreached, DropsAFunctionWithItsLastCall) {
  expectResults(
      "drop-unreached",
      observed({"__device__ int f() { return 1; }" +
                inKernel("switch (a) { case 1: *out = f(); break; case 3: ; *out = b; }")}),
      {inKernel("switch (a) { case 3: ; *out = b; }")});
}

TEST(DropUnreached, KeepsWhatAnyThreadRan) {
  expectResults(
      "drop-unreached",
      observed(
          {inKernel("if (threadIdx.x == 0) *out = a; else out[1] = b;"), 0, {.block = {2, 1, 1}}}),
      {});
  expectBodies("drop-unreached", "if (a) *out = b;", {});
}

TEST(FoldCondition, KeepsTheTypeOfAChoice) {
  expectResults("fold-condition", observed({inKernel("*out = (a < b ? a : 1u) / 2;")}),
                {inKernel("*out = (unsigned)a / 2;")});
}

TEST(FoldCondition, KeepsAConditionWithSideEffects) {
  expectResults("fold-condition", observed({inKernel("if (a++ < b) *out = a;")}), {});
}

} // namespace
} // namespace cureduce::transforms::test
