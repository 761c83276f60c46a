#include "tests/transforms/guided/observed_example.h"

namespace cureduce::transforms::test {
namespace {

TEST(TrimBuffers, RebasesIndicesAndElseOnlyCutsTheEnd) {
  const std::vector<Case> results = casesAfter(
      "trim-buffers", observed({kernel(inAndOut, "out += 7; *out = in[10] + in[12];"), 7}));
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(normalized(results[0].source.text),
            normalized(kernel(inAndOut, "*out = in[0] + in[2];")));
  EXPECT_EQ(results[0].arguments.at("in"), counting(110, 3));
  EXPECT_EQ(results[0].arguments.at("out"), Value{Elements{.count = 1}});
  EXPECT_EQ(results[1].arguments.at("in"), counting(100, 13));
  EXPECT_EQ(results[1].arguments.at("out"), Value{Elements{.count = 8}});
}

TEST(TrimBuffers, LeavesBuffersThatAreUsedToTheirEnds) {
  expectResults(
      "trim-buffers",
      observed(
          {kernel(inAndOut, "out[threadIdx.x] = in[threadIdx.x];"), 0, {.block = {256, 1, 1}}}),
      {});
}

} // namespace
} // namespace cureduce::transforms::test
