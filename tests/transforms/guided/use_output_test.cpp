#include "tests/transforms/guided/observed_example.h"

namespace cureduce::transforms::test {
namespace {

using testing::Contains;

Example withOneOutput(std::string_view parameters, std::string_view body) {
  Example example = observed({kernel(parameters, body)});
  example.kernelCase.arguments["out"] = {Elements{.count = 1}};
  return example;
}

TEST(UseOutput, StartsTheOutputWithAParametersValue) {
  const Example example = withOneOutput("int a, int* out", "*out = -a;");
  const std::vector<Case> results = casesAfter("use-output", example);
  ASSERT_FALSE(results.empty());
  EXPECT_EQ(normalized(results[0].source.text), normalized(kernel("int* out", "*out = -*out;")));
  EXPECT_EQ(results[0].arguments.at("out"), (Value{Elements{.count = 1, .items = {number(3)}}}));
  EXPECT_FALSE(results[0].arguments.contains("a"));
}

TEST(UseOutput, KeepsAVariableInTheOutputInPlaceOfItsStores) {
  EXPECT_THAT(sourcesAfter("use-output",
                           withOneOutput("int a, int b, int* out", "a += b * b; *out = b - a;")),
              Contains(normalized(kernel("int b, int* out", "*out += b * b;"))));
}

TEST(UseOutput, TakesOverABufferOfTheSameType) {
  const std::vector<Case> results =
      casesAfter("use-output", withOneOutput(inAndOut, "*out = in[1] + in[2];"));
  ASSERT_FALSE(results.empty());
  EXPECT_EQ(normalized(results[0].source.text),
            normalized(kernel("int* out", "*out = out[1] + out[2];")));
  EXPECT_EQ(results[0].arguments.at("out"), counting(100, 256));
}

TEST(UseOutput, LeavesAParameterWhereThatGainsLittle) {
  EXPECT_THAT(sourcesAfter("use-output", withOneOutput("int a, int* out", "*out = a * a;")),
              testing::Not(Contains(testing::HasSubstr("out * * out"))));
}

} // namespace
} // namespace cureduce::transforms::test
