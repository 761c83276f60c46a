#include "tests/transforms/guided/observed_example.h"

namespace cureduce::transforms::test {
namespace {

constexpr Launch launch{.grid = {2, 1, 1}, .block = {64, 1, 1}};

Example copyGoingWrongAt(std::uint64_t element) {
  return observed(
      {kernel(inAndOut, "int i = blockIdx.x * blockDim.x + threadIdx.x; out[i] = in[i];"), element,
       launch});
}

TEST(KeepCulprit, GivesTheFirstThreadWarpOrBlockTheCulpritsData) {
  const Example example = copyGoingWrongAt(100);
  std::vector<std::pair<std::uint64_t, Value>> shifted;
  for (const Case& result : casesAfter("keep-culprit", example))
    if (result.source == example.kernelCase.source)
      shifted.emplace_back(result.launch.threads(), result.arguments.at("in"));
  EXPECT_EQ(shifted,
            (decltype(shifted){
                {1, counting(200, 156)}, {32, counting(196, 160)}, {64, counting(164, 192)}}));
}

TEST(PickThread, LaunchesEachThreadOfAKernelWithAtomicsAlone) {
  const auto casesOf = [](const std::string& body) {
    return casesAfter("pick-thread", observed({kernel(inAndOut, body), 0, {.block = {3}}}));
  };
  const std::vector<Case> picks = casesOf("atomicAdd(out, in[threadIdx.x]);");
  ASSERT_EQ(picks.size(), 3U);
  EXPECT_EQ(picks[2].launch.threads(), 1U);
  EXPECT_EQ(picks[2].arguments.at("index"), number(2));
  EXPECT_EQ(picks[2].source.text, picks[1].source.text);
  EXPECT_EQ(casesOf("out[threadIdx.x] = 1;").size(), 0U);
}

TEST(KeepCulprit, WritesTheCulpritsIndicesAsLiterals) {
  const Example example = copyGoingWrongAt(100);
  expectResult("keep-culprit", example,
               kernel(inAndOut, "int i = 1u * 64u + 36u; out[i] = in[i];"));
  expectResult("keep-culprit", example,
               kernel(inAndOut, "int i = 1u * blockDim.x + threadIdx.x; out[i] = in[i];"));
}

TEST(KeepCulprit, PassesTheCulpritsIndexAsAnArgument) {
  const Case result =
      casesAfter("keep-culprit", observed({kernel("int* out", "out[threadIdx.x] = threadIdx.x;"),
                                           7,
                                           {.block = {8, 1, 1}}}))
          .at(2);
  EXPECT_EQ(normalized(result.source.text),
            normalized(kernel("int* out, unsigned index", "out[index] = index;")));
  EXPECT_EQ(result.arguments.at("index"), number(7));
  EXPECT_EQ(result.launch.threads(), 1U);
}

TEST(KeepCulprit, LeavesOneThreadAlone) {
  expectResults("keep-culprit", observed({inKernel("out[threadIdx.x] = a;")}), {});
}

} // namespace
} // namespace cureduce::transforms::test
