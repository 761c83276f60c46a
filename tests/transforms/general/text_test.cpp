#include "tests/transforms/harness.h"

namespace cureduce::transforms::test {
namespace {

std::vector<std::string> uncheckedSourcesAfter(std::string_view transform, const Example& example) {
  std::vector<std::string> sources;
  for (const Edit& edit : editsOf(transform, example))
    sources.push_back(normalized(applyEdit(example.kernelCase, edit).source.text));
  return sources;
}

TEST(RemoveTokens, RemovesWordsOperatorsAndBrackets) {
  EXPECT_THAT(uncheckedSourcesAfter("remove-tokens", inKernel("volatile int x = (~a);;")),
              testing::IsSupersetOf({normalized(inKernel("int x = (~a);;")),
                                     normalized(inKernel("volatile int x = (a);;")),
                                     normalized(inKernel("volatile int x = ~a;;")),
                                     normalized(inKernel("volatile int x = (~a);"))}));
}

TEST(RemoveTokens, LeavesAssemblyAndDirectives) {
  const std::string guarded =
      "\n#pragma nv_diag_suppress 177\nasm volatile(\"\" :: \"r\"(-1) : \"memory\");";
  EXPECT_THAT(uncheckedSourcesAfter("remove-tokens", inKernel(guarded)),
              testing::Each(testing::HasSubstr(normalized(guarded))));
}

TEST(Rename, ShortensNumberedNamesAndKeepsTheCaseInStep) {
  Example example = "__global__ void f12(int* x1, int gain) { for (int k3 = 0;;) x1[k3] = gain; }";
  example.kernelCase.kernel = "f12";
  example.kernelCase.arguments = {{"x1", {Elements{.count = 1}}}};
  example.kernelCase.oracle.outputs = {"x1"};
  const Case result = casesAfter("rename", example).at(0);
  EXPECT_EQ(normalized(result.source.text),
            normalized("__global__ void k(int* p, int gain) { for (int i = 0;;) p[i] = gain; }"));
  EXPECT_EQ(result.kernel, "k");
  EXPECT_THAT(result.arguments, testing::ElementsAre(testing::Key("p")));
  EXPECT_THAT(result.oracle.outputs, testing::ElementsAre("p"));
}

TEST(Rename, ReplacesANameThatNoLongerFits) {
  expectBodies("rename", "int tid = a; *out = tid;", {"int c = a; *out = c;"});
}

TEST(Rename, KeepsTheUsersNames) {
  expectBodies("rename", "int tid = threadIdx.x, crc32 = a; out[tid] = crc32;", {});
}

TEST(Format, LaysOutTheSourceAndKeepsOrigins) {
  const Case result =
      casesAfter("format", "\n__global__ void\nk(int*p){\n\n\n*p=1;p[1]=\n2;}\n").at(0);
  EXPECT_EQ(result.source.text, "__global__ void k(int *p) {\n  *p = 1;\n  p[1] = 2;\n}\n");
  EXPECT_EQ(result.source.placeOf(result.source.text.find("p[1]")).line, 6U);
}

TEST(Format, LeavesAFormattedSource) {
  expectResults("format", "__global__ void k(int *p) {\n  *p = 1;\n}\n", {});
}

} // namespace
} // namespace cureduce::transforms::test
