#include "tests/transforms/guided/observed_example.h"

namespace cureduce::transforms::test {
namespace {

constexpr std::string_view chain = R"(
  int x = a * a * a * a + 1 + 2 + 3 + 4 + a - a + a - a + a - a + a - a + a - a + a - a + a - a;
  int y = x * x * x + 5 + 6 + 7 + 8 + b - b + b - b + b - b + b - b + b - b + b - b + b - b + b;
  *out = y;)";

TEST(BisectValues, StoresAnEarlierValueInPlaceOfTheOutput) {
  EXPECT_THAT(sourcesAfter("bisect-values", observed({inKernel(chain)})),
              testing::Contains(
                  testing::StartsWith("__global__ void k ( int a , int * out ) { * out = a * a")));
}

TEST(BisectValues, PassesInAValueInPlaceOfWhatComputedIt) {
  const Case result = casesAfter("bisect-values", observed({inKernel(chain)})).at(0);
  EXPECT_THAT(normalized(result.source.text), testing::HasSubstr("int a ) { int y = a + 8 + b"));
  EXPECT_EQ(result.arguments.at("a"), number(91 * 91 * 91 + 5 + 6 + 7));
}

TEST(BisectValues, LetsOnlyTheCulpritStore) {
  const Example example = observed({inKernel(R"(
    int x = a * threadIdx.x + 1;
    out[threadIdx.x] = x * x * x * x + b * b * b * b + x * b + x * b + 1 + 2 + 3;)"),
                                    2,
                                    {.block = {4, 1, 1}}});
  EXPECT_THAT(sourcesAfter("bisect-values", example),
              testing::Contains(testing::HasSubstr("if ( threadIdx . x == 2 ) * out =")));
}

TEST(BisectValues, OffersNothingWhereTheFailureNeedsCodeThatLooksDead) {
  const std::string dead =
      "out[1] = b * b * b * b * b * b * b * b + 1 + 2 + 3 + 4 + 5 + 6 + 7 + 8;";
  expectResults("bisect-values", observed({inKernel(dead + std::string(chain))}), {});
}

TEST(BisectValues, OffersNothingThatIsNoSmaller) {
  expectResults("bisect-values", observed({kernel("int* out, int a", "*out = a;")}), {});
}

} // namespace
} // namespace cureduce::transforms::test
