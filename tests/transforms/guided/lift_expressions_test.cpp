#include "tests/transforms/guided/observed_example.h"

namespace cureduce::transforms::test {
namespace {

std::string withLibrary(unsigned functions,
                        const std::string& result = "__mul24(half, in(2)) > in(2)") {
  std::string source =
      "__device__ int square(int v) { return __mul24(v, v); }\n"
      "template <class T> struct View { T* p; __device__ T& operator()(int i) { return p[i]; } };\n"
      "template <class V> __device__ void body(V in, V out) {\n"
      "  const int half = in(1) / 2; out(0) = " +
      result + "; }\n";
  for (unsigned number = 0; number < functions; ++number)
    source += fmt::format("__device__ int unused{}(int a) {{ return a + 1; }}\n", number);
  return source + kernel(inAndOut, "body(View<int>{(int*)in}, View<int>{out});");
}

TEST(LiftExpressions, KeepsTheArithmeticOfALargeSourceWithItsValuesAsArguments) {
  const std::vector<Case> results = casesAfter("lift-expressions", observed({withLibrary(300)}));
  ASSERT_EQ(results.size(), 1U);
  EXPECT_THAT(normalized(results[0].source.text),
              testing::HasSubstr(normalized("*out = (__mul24(((int)(a0 / (2))), a1) > a1);")));
  EXPECT_EQ(results[0].arguments.at("a0"), number(101));
  EXPECT_EQ(results[0].arguments.at("a1"), number(102));
  EXPECT_FALSE(results[0].arguments.contains("in"));
}

TEST(LiftExpressions, FollowsACallIntoItsFunctionAndBack) {
  const std::vector<Case> results =
      casesAfter("lift-expressions", observed({withLibrary(300, "square(in(2) >> 1) > half")}));
  ASSERT_FALSE(results.empty());
  EXPECT_THAT(
      normalized(results[0].source.text),
      testing::HasSubstr(normalized("(((int)__mul24(((int)(a2 >> (1))), ((int)(a2 >> (1))))) >")));
}

TEST(LiftExpressions, SeesAFunctorThatALibraryCalls) {
  const std::string source =
      withLibrary(300, "cuda::std::invoke([](int v) { return __mul24(v, v) > 9; }, in(2))");
  const std::vector<Case> results =
      casesAfter("lift-expressions", observed({"#include <cuda/std/functional>\n" + source}));
  ASSERT_FALSE(results.empty());
  EXPECT_THAT(results[0].source.text, testing::HasSubstr("__mul24"));
}

TEST(LiftExpressions, LeavesASmallSource) {
  expectResults("lift-expressions", observed({withLibrary(3)}), {});
}

} // namespace
} // namespace cureduce::transforms::test
