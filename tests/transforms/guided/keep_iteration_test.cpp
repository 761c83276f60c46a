#include "tests/transforms/guided/observed_example.h"

namespace cureduce::transforms::test {
namespace {

TEST(KeepWrongIteration, KeepsTheIterationThatWroteTheWrongElement) {
  expectResults(
      "keep-wrong-iteration",
      observed(
          {inKernel("for (int j = 0; j < 2; j++) a++; for (int i = 0; i < 8; i++) out[i] = a + i;"),
           5}),
      {inKernel("for (int j = 0; j < 2; j++) a++; out[5] = a + 5;")});
}

TEST(KeepLastIteration, KeepsTheScopeOfTheBody) {
  expectResults("keep-last-iteration",
                observed({inKernel("for (int i = 0; i < b; i++) { int t = i; a = t; } *out = a;")}),
                {inKernel("{ int t = 4; a = t; } *out = a;")});
}

TEST(KeepLastIteration, LeavesALoopThatJumpsOrChangesItsCounter) {
  expectResults(
      "keep-last-iteration",
      observed({inKernel(
          "for (int i = 0; i < b; i++) if (i == a) break; for (int i = 0; i < b; i++) i += a;")}),
      {});
}

} // namespace
} // namespace cureduce::transforms::test
