// What `check` says beside its verdict.

#include "tests/helpers/playground.h"

namespace cureduce {
namespace {

TEST(Notes, SayWhereThereIsNothingToCompare) {
  const Playground playground;
  const auto notesOn = [&](const std::string& name, const std::string& source,
                           const std::string& arguments) {
    playground.addCase(name, source,
                       "[launch]\ngrid = 1\nblock = 1\n[compile]\ncompiler = \"nvrtc\"\n[args]\n" +
                           arguments);
    return playground.shell("cureduce check --json " + name).json().at("notes").dump();
  };
  const auto isSaid = testing::HasSubstr("no output to compare");
  EXPECT_THAT(notesOn("nothing", "__global__ void k(int n) {}", "n = 1"), isSaid);
  EXPECT_THAT(notesOn("global", "__device__ int x;\n__global__ void k(int n) { x = n; }", "n = 1"),
              testing::Not(isSaid));
}

TEST(Warnings, OfTheReferenceArePrintedWithTheirLine) {
  const Playground playground;
  playground.addCase("wide",
                     "__global__ void k(int* out, int n) {\n  char c[16];\n"
                     "  *(int4*)c = int4{};\n  *out = c[n];\n}",
                     "[launch]\ngrid = 1\nblock = 1\n[compile]\ncompiler = \"nvrtc\"\n[args]\nout "
                     "= { count = 1 }\nn = 1\n");
  EXPECT_THAT(playground.shell("cureduce check wide").out,
              testing::ContainsRegex(R"(kernel.cu:3: warning: .*alignas\(16\) \[under-aligned)"));
  EXPECT_EQ(playground.shell("cureduce check wide --json").json()["warnings"][0]["line"], 3);
}

} // namespace
} // namespace cureduce
