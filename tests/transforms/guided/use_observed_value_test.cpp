#include "tests/transforms/guided/observed_example.h"

namespace cureduce::transforms::test {
namespace {

TEST(UseObservedValue, ReplacesAnExpressionOuterFirst) {
  expectResults("use-observed-value", observed({inKernel("*out = (a - b) * a;")}),
                {inKernel("*out = -6;"), inKernel("*out = -2 * a;")});
}

TEST(UseObservedValue, LeavesSideEffectsAndChangingValues) {
  expectResults("use-observed-value", observed({inKernel("while (a < b) *out = a++ + 1;")}), {});
}

TEST(PassAsArgument, GivesEachValueItsOwnParameter) {
  const Example example = observed({inKernel("out[0] = (a - b) * a; out[1] = a * 0.5f * b;")});
  const Edits edits = editsOf("pass-as-argument", example);
  ASSERT_EQ(edits.size(), 3U);
  const Case result = applyEdits(example.kernelCase, std::array{&edits[0], &edits[2]});
  EXPECT_EQ(
      normalized(result.source.text),
      normalized(kernel("int* out, int a, int b, int a1, float a3", "out[0] = a1; out[1] = a3;")));
  EXPECT_EQ(result.arguments.at("a1"), number(-6));
  EXPECT_EQ(result.arguments.at("a3"), Value{7.5});
}

} // namespace
} // namespace cureduce::transforms::test
