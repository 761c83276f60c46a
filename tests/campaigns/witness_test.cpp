// A real bug of NVVM behind each kind of mark, from the case to its witness and on to the result.

#include "db/database.h"
#include "oracle/witness.h"
#include "reducer/run/reduction.h"
#include "tests/campaigns/shared_workers.h"

namespace cureduce {
namespace {

/// It is 1 where `a` is 50000, and NVVM makes it 0.
constexpr const char* loud = "__device__ int loud(int a) { return __mul24(a, a) > 0x7fffffffu; }\n";

/// The body of `k(in, next, out, n)`, in 2 blocks of 32 threads. Only `in[37]` is loud.
LoadedCase hiding(const Playground& playground, const std::string& body) {
  std::vector<int> in(64, 3);
  in[37] = 50000;
  return loadOnEmulator(playground.addCase(
      "case",
      fmt::format("{}__global__ void k(const int* in, int* next, int* out, int n) {{\n"
                  "  const int id = blockIdx.x * 32 + threadIdx.x;\n  {}\n}}\n",
                  loud, body),
      fmt::format(
          "[launch]\ngrid = 2\nblock = 32\n[compile]\ncompiler = 'nvrtc'\n[args]\n"
          "in = {{ values = {} }}\nnext = {{ count = 1 }}\nout = {{ count = 64 }}\nn = 64\n",
          in)));
}

TEST(Witness, ComesFromTheCutThatRemovesTheMark) {
  for (const auto& [body, change] : std::vector<std::pair<std::string, std::string>>{
           {"for (int i; (i = atomicAdd(next, 1)) < n;) out[id] += 1 + loud(in[i]);", "one thread"},
           {"out[atomicAdd(next, 1)] = id * 2 + loud(in[id]);", "values of its expressions"},
           {"int i = atomicAdd(next, 1); out[i] = loud(in[i]);", "one order of threads"},
           {"for (int i; (i = atomicAdd(next, 1)) < n;) if (loud(in[i]) != (i == 37)) __trap();",
            "one thread"}}) {
    const Playground playground;
    const LoadedCase loaded = hiding(playground, body);
    const Assessment assessment = assess(loaded.context, loaded.kernelCase);
    ASSERT_EQ(nameOf(assessment.verdict), "miscompile") << body;
    ASSERT_TRUE(assessment.witness) << body;
    EXPECT_THAT(describe(*assessment.witness), testing::HasSubstr(change));
    EXPECT_EQ(assessment.stage, Stage::Nvvm);
  }
}

/// The bug shows only with a ticket that `atomicSub` gave out, in a thread that is not alone.
const std::string withoutWitness = "int i = 63 + atomicSub(next, 1); out[i] = loud(in[i]);";

TEST(Witness, IsNeededForAMiscompile) {
  const Playground playground;
  const LoadedCase loaded = hiding(playground, withoutWitness);
  const Assessment assessment = assess(loaded.context, loaded.kernelCase);
  EXPECT_EQ(nameOf(assessment.verdict), "unexplained");
  EXPECT_EQ(describe(assessment.failure.value()), "out[37] is 0, not 1");
}

TEST(Witness, IsFoundAndReducedByTheSearch) {
  for (const std::string& body :
       {withoutWitness, std::string("out[atomicAdd(next, 1)] = id * 2 + loud(in[id]);")}) {
    const Playground playground;
    const LoadedCase loaded = hiding(playground, body);
    Database database(playground / "history.db");
    History history(database);
    const Reduction reduction = reduce(static_cast<Workers&>(loaded.context.tools), history, loaded,
                                       {.output = playground / "result", .ticket = false}, {});
    EXPECT_EQ(nameOf(reduction.reproducer.assessment.verdict), "miscompile");
    EXPECT_LE(reduction.after.tokens, 60) << reduction.result.source.text;
    EXPECT_GT(reduction.before.tokens, 60);
  }
}

} // namespace
} // namespace cureduce
