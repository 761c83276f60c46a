#include "tests/transforms/guided/observed_example.h"

namespace cureduce::transforms::test {
namespace {

/// Long enough for an expression of ten tokens to be a small part of it.
std::string padded(std::string_view body) {
  return inKernel(fmt::format("{} out[5] = out[6] = out[7] = out[8] = out[9] = 0;", body));
}

TEST(UseObservedValue, ReplacesAnExpressionOuterFirst) {
  expectResults("use-observed-value", observed({padded("*out = (a - b) * a;")}),
                {padded("*out = -6;"), padded("*out = -2 * a;")});
}

TEST(UseObservedValue, LeavesAnExpressionThatIsMuchOfTheSource) {
  expectResults("use-observed-value", observed({inKernel("*out = (a - b) * a;")}),
                {inKernel("*out = -2 * a;")});
}

TEST(UseObservedValue, LeavesSideEffectsAndChangingValues) {
  expectResults("use-observed-value", observed({padded("while (a < b) *out = a++ + 1;")}), {});
}

TEST(PassAsArgument, GivesEachValueItsOwnParameter) {
  const Example example = observed({padded("out[0] = (a - b) * a; out[1] = (a * 0.5f) * b;")});
  const Edits edits = editsOf("pass-as-argument", example);
  ASSERT_EQ(edits.size(), 2U);
  const Case result = applyEdits(example.kernelCase, std::array{&edits[0], &edits[1]});
  EXPECT_THAT(
      normalized(result.source.text),
      testing::HasSubstr(normalized("int b, int a1, float a2) { out[0] = a1; out[1] = a2;")));
  EXPECT_EQ(result.arguments.at("a1"), number(-6));
  EXPECT_EQ(result.arguments.at("a2"), Value{7.5});
}

TEST(PassAsArgument, GivesCopiesOfAnExpressionOneParameter) {
  const Example example =
      observed({padded("*out = (a >> 1) * (a >> 1); a += 2; out[1] = a >> 1;")});
  const Edits edits = editsOf("pass-as-argument", example);
  ASSERT_EQ(edits.size(), 2U);
  const Case result = applyEdit(example.kernelCase, edits[1]);
  EXPECT_THAT(normalized(result.source.text),
              testing::HasSubstr(normalized("*out = a2 * a2; a += 2; out[1] = a >> 1;")));
  EXPECT_EQ(result.arguments.at("a2"), number(1));
}

TEST(FoldParameter, PutsItsValueInItsPlace) {
  expectResults("fold-parameter",
                observed({"__global__ void kernel(int a, int* out) { *out = a * a; }"}),
                {"__global__ void kernel(int* out) { *out = 3 * 3; }"});
}

} // namespace
} // namespace cureduce::transforms::test
