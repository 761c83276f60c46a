// Sources and flags that nvcc takes, and that step zero cannot pass on as they are.

#include "tests/helpers/playground.h"

namespace cureduce {
namespace {

using testing::HasSubstr;

constexpr const char* fourThreads = "[launch]\ngrid = 1\nblock = 4\n[args]\nout = { count = 4 }\n";

/// Only NVIDIA's compiler has this function.
std::string unreadable(std::string_view index) {
  return fmt::format("__global__ void k(int* out) {{\n  out[{}] = "
                     "__builtin_is_corresponding_member((int dim3::*)0, (int dim3::*)0);\n}}\n",
                     index);
}

TEST(WhateverNvccTakes, ASourceThatClangRefusesIsJudgedAsPtx) {
  const Playground playground;
  playground.addCase("right", unreadable("threadIdx.x"), fourThreads);
  const Invocation right = playground.shell("cureduce check --json right");
  EXPECT_THAT(right.err, HasSubstr("goes on with nvcc's PTX"));
  EXPECT_EQ(right.json()["verdict"], "unverified");
  EXPECT_THAT(right.out, HasSubstr("NVVM went unchecked"));

  playground.addCase("overrun", unreadable("threadIdx.x + 1"), fourThreads);
  const nlohmann::json finding =
      playground.shell("cureduce check --json overrun").json()["findings"][0];
  EXPECT_EQ(finding["kind"], "out-of-bounds");
  EXPECT_EQ(finding["compiled_from"]["line"], 2);
  EXPECT_EQ(playground.shell("cureduce reduce --own-fault --no-ticket overrun").status, 0);

  playground.addCase("broken", unreadable("nothing"), fourThreads);
  EXPECT_THAT(playground.shell("cureduce check broken").err,
              HasSubstr("the source does not compile"));
}

TEST(WhateverNvccTakes, WithLinkTimeOptimisationACaseAgreesOnlyInPart) {
  const Playground playground;
  playground.addCase("lto", "__global__ void k(int* out) { out[threadIdx.x] = 1; }", fourThreads);
  const nlohmann::json json = playground.shell("cureduce check --json lto --flag=-dlto").json();
  EXPECT_EQ(json["verdict"], "agrees-in-part");
  EXPECT_THAT(json["message"].get<std::string>(), HasSubstr("without link-time optimisation"));
}

TEST(WhateverNvccTakes, AnOverloadedKernelIsBuiltByNvccToo) {
  const Playground playground;
  playground.addCase(
      "overloaded",
      "__global__ void k(float* out) {}\n"
      "__global__ void k(int* out, int a) { out[threadIdx.x] = __mul24(a, a) > 0x7fffffffu; }",
      fmt::format("kernel = '_Z1kPii'\n{}a = 46341\n[compile]\ncompiler = 'nvcc'", fourThreads));
  const Invocation run = playground.shell("cureduce check --json overloaded");
  EXPECT_EQ(run.json()["verdict"], "miscompile") << run.err;
}

TEST(WhateverNvccTakes, MembersOfOneNameGetTheirOwnValues) {
  const Playground playground;
  playground.addCase("leaves", R"(
template <int> struct Leaf { int* value; };
struct Pair : Leaf<0>, Leaf<1> { int value_1; };
__global__ void k(Pair pair) {
  printf("%d %d %d\n", *pair.Leaf<0>::value, *pair.Leaf<1>::value, pair.value_1);
})",
                     R"([launch]
grid = 1
block = 1
[args]
pair.fields = { value_2 = { values = [4] }, value_3 = { values = [5] }, value_1 = 6 })");
  const Invocation run = playground.shell("cureduce run --on emulator -o out leaves");
  EXPECT_THAT(run.err, HasSubstr("4 5 6\n"));
}

TEST(WhateverNvccTakes, OnlyALambdaThatCanCaptureHasAPointerForTheHost) {
  const Playground playground;
  for (const auto& [captures, size] : {std::pair("", "1\n"), {"=", "8\n"}}) {
    playground.addCase("lambda",
                       fmt::format(R"(
template <class Body> __global__ void each(Body body) {{ printf("%d\n", body(sizeof body)); }}
void launch() {{ each<<<1, 1>>>([{}] __host__ __device__(int i) {{ return i; }}); }})",
                                   captures),
                       "kernel = 'each'\n[launch]\ngrid = 1\nblock = 1\n[compile]\n"
                       "flags = ['--extended-lambda']\n[args]\nbody.fields = {}");
    const Invocation run = playground.shell("cureduce run --on reference -o out lambda");
    EXPECT_THAT(run.err, testing::StartsWith(size));
  }
}

TEST(WhateverNvccTakes, AMiscompileInALambdaOrInAnotherSourceIsReduced) {
  const Playground playground;
  playground.addCase("lambda", R"(
template <class Body> __global__ void each(Body body) { body(threadIdx.x); }
void launch(int* out, int level) {
  each<<<1, 4>>>([=] __device__(int i) { out[i] = i + (__mul24(level, level) > 0x7fffffffu); });
})",
                     R"(kernel = "each"
[launch]
grid = 1
block = 4
[compile]
flags = ["--extended-lambda"]
[args]
body.fields = { out = { count = 4 }, level = 46341 })");
  fs::create_directory(playground / "units");
  writeFile(playground / "units/kernel.cu",
            "__device__ int loud(int);\n"
            "__global__ void k(int* out, int level) { out[threadIdx.x] = loud(level); }\n");
  writeFile(playground / "units/part.cu",
            "__device__ int loud(int a) { return __mul24(a, a) > 0x7fffffffu; }\n");
  writeFile(playground / "units/case.toml",
            fmt::format("source = ['kernel.cu', 'part.cu']\n{}level = 46341", fourThreads));
  for (const std::string name : {"lambda", "units"}) {
    const Invocation run = playground.shell("cureduce reduce --json " + name);
    EXPECT_EQ(run.json()["verdict"], "miscompile") << run.err;
    EXPECT_LE(run.json()["tokens_after"], 60);
  }
  EXPECT_THAT(readFile(playground / "units.reduced/workaround.patch"), HasSubstr("part.cu"));
}

TEST(WhateverNvccTakes, TheHeapIsAsLargeAsTheCaseSays) {
  const Playground playground;
  const std::string source =
      "__global__ void k(int* out) { void* p = malloc(9 << 20); *out = 1; free(p); }";
  playground.addCase(
      "heap", source,
      "[launch]\ngrid = 1\nblock = 1\nheap_bytes = 33554432\n[args]\nout = { count = 1 }");
  EXPECT_EQ(playground.shell("cureduce check --json heap").json()["verdict"], "agrees");
}

} // namespace
} // namespace cureduce
