#include "tests/transforms/guided/observed_example.h"

namespace cureduce::transforms::test {
namespace {

TEST(PassInputs, TurnsLoadsIntoArgumentsAndTheStoreIntoOneElement) {
  const Example example = observed(
      {kernel(inAndOut, "in += 4; out += 8; const short x = in[1]; out[1] = x * in[2] + in[2];"),
       9});
  const std::vector<Case> results = casesAfter("pass-inputs", example);
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(normalized(results[0].source.text),
            normalized(kernel("short x, int a, int* out", "*out = x * a + a;")));
  EXPECT_EQ(results[0].arguments.at("x"), number(105));
  EXPECT_EQ(results[0].arguments.at("a"), number(106));
  EXPECT_EQ(results[0].arguments.at("out"), Value{Elements{.count = 1}});
  EXPECT_FALSE(results[0].arguments.contains("in"));
  EXPECT_EQ(
      normalized(results[1].source.text),
      normalized(kernel(inAndOut, "in += 4; const short x = in[1]; *out = x * in[2] + in[2];")));
}

TEST(PassInputs, PassesThePositionOfALoneThreadAndElseLeavesIt) {
  const std::string_view position = "const int i = blockIdx.x * 64 + threadIdx.x;";
  expectResults("pass-inputs",
                observed({kernel(inAndOut, fmt::format("{} *out = *in * i;", position))}),
                {kernel("int* out, int i, int a", "*out = a * i;"),
                 kernel("int* out, int a", fmt::format("{} *out = a * i;", position))});
}

TEST(PassInputs, StoresEachArgumentOfTheWrongCallOfPrintf) {
  const std::string body = R"(printf("%d %d", a * a, b + 1);)";
  expectResults(
      "pass-inputs", observed({kernel("int a, int b", body)}, WrongElement{"printf"}),
      {kernel("int a, int* out", "*out = a * a;"), kernel("int b, int* out", "*out = b + 1;")});
}

TEST(PassInputs, LeavesALoadWithSeveralValues) {
  expectResults(
      "pass-inputs",
      observed({kernel(inAndOut, "int s = 0; for (int i = 0; i < 2; i++) s += in[i]; *out = s;")}),
      {});
}

} // namespace
} // namespace cureduce::transforms::test
