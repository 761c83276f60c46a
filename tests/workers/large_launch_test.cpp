// Launches that are too large to judge whole. A small budget makes them so.

#include "oracle/explanation.h"
#include "tests/helpers/emulated_gpu.h"
#include "workers/loading.h"

namespace cureduce {
namespace {

using testing::HasSubstr;

class LargeLaunch : public testing::Test {
protected:
  /// 2,048 blocks of 32 threads, of which the thread `i` runs `body`.
  fs::path add(const std::string& body, const std::string& more = "") const {
    return playground.addCase("large",
                              fmt::format(R"(
__global__ void k(const int* in, int* out, int peak) {{
  const int i = (blockIdx.y * gridDim.x + blockIdx.x) * 32 + threadIdx.x;
  {}
}})",
                                          body),
                              R"(
[launch]
grid = [64, 32]
block = 32
[args]
in = { count = 4194304, random = { seed = 1, min = 0, max = 99 } }
out = { count = 65536 }
peak = 46341
)" + more);
  }

  Invocation run(const std::string& command) const {
    return playground.shell(fmt::format("cureduce {} large --max-steps 200000 --json", command));
  }

  static std::string wrongAt(int element) {
    return fmt::format("const int level = max(peak - abs(i - {}), 0);\n"
                       "out[i] = in[64 * i] + (__mul24(level, level) > 0x7fffffffu);",
                       element);
  }

  const Playground playground;
};

TEST_F(LargeLaunch, ARightOneAgreesOnlyInPart) {
  add("out[i] = in[64 * i];");
  const nlohmann::json json = run("check").json();
  EXPECT_EQ(json["verdict"], "agrees-in-part");
  EXPECT_EQ(json["coverage"]["of_blocks"], 2048);
  EXPECT_THAT(json["message"].get<std::string>(),
              HasSubstr(fmt::format("only {} of 2048 blocks", int(json["coverage"]["blocks"]))));
  EXPECT_THAT(run("reduce").err, HasSubstr("nothing to reduce"));
  EXPECT_EQ(playground.shell("cureduce check large --json").json()["verdict"], "agrees");
}

TEST_F(LargeLaunch, AMiscompileInTheLastBlockRestsOnThatBlockAndItsDataAlone) {
  add(wrongAt(65530));
  const nlohmann::json json = run("check").json();
  EXPECT_EQ(json["verdict"], "miscompile");
  EXPECT_EQ(json["mismatch"]["index"], 65530);
  EXPECT_EQ(json["witness"]["changes"][0], "the launch cut to block (63, 31)");

  const Invocation reduced = run("reduce --db history.db");
  EXPECT_EQ(reduced.json()["verdict"], "miscompile") << reduced.err;
  EXPECT_LE(reduced.json()["tokens_after"], 40);
  EXPECT_TRUE(fs::exists(playground / "large.reduced/workaround.patch")) << reduced.err;
  EXPECT_LT(fs::file_size(playground / "history.db"), 1U << 20);
}

TEST_F(LargeLaunch, AFaultOfItsOwnIsCutToItsBlocks) {
  for (const auto& [body, blocks] :
       {std::pair("out[i + 1] = 1;", "block (63, 31)\n"),
        {"if (i == 0 || i == 65535) *out = i;", "block (0, 0) and block (63, 31)\n"}}) {
    add(body);
    const Invocation reduced = run("reduce --no-ticket --own-fault");
    EXPECT_THAT(reduced.err, HasSubstr(std::string("starts with the launch cut to ") + blocks));
    EXPECT_EQ(reduced.json()["verdict"], "undefined");
    playground.shell("rm -r large.reduced");
  }
}

TEST_F(LargeLaunch, TheAnswerCountsOnlyWhereTheSampleDecidesAnElement) {
  const std::string ones = "[oracle.expected]\nout = { count = 65536, fill = 1 }";
  add("out[i] = 1;", ones);
  EXPECT_EQ(run("check").json()["verdict"], "agrees-in-part");
  add("out[i] = i != 65535;", ones);
  EXPECT_EQ(run("check").json()["mismatch"]["index"], 65535);
  add("atomicAdd(&out[threadIdx.x], 1);",
      "[oracle.expected]\nout = { count = 65536, fill = 2048 }");
  EXPECT_EQ(run("check").json()["verdict"], "agrees-in-part");
}

TEST_F(LargeLaunch, WhatALaterBlockOrAnotherExecutionMayWriteIsNoWrongAnswer) {
  add(R"(int* flag = const_cast<int*>(in) + i % 32768;
  if (i < 32768) { out[i] = 1; __threadfence(); atomicExch(flag, 100); return; }
  while (atomicAdd(flag, 0) != 100) {}
  __threadfence();
  out[i] = out[i - 32768] += 1;)",
      "[oracle.expected]\nout = { count = 65536, fill = 2 }");
  EXPECT_EQ(run("check").json()["verdict"], "agrees-in-part");
  add("const int side = __sinf(peak - 46340.5f) > 0.479425538f; out[i ^ side] = 1;",
      "[oracle]\nabs_tol = 0.01\nexpected.out = { count = 65536, fill = 1 }");
  EXPECT_EQ(run("check").json()["verdict"], "agrees-in-part");
}

TEST_F(LargeLaunch, IdleEdgesAndMembersNamedLikeIndicesDoNotGetInTheWay) {
  add("if (i >= 32 && i < 65504) for (int j = 0; j < 50; ++j) out[i] += j;");
  EXPECT_EQ(run("check").json()["verdict"], "agrees-in-part");
  add("struct { dim3 gridDim; } own; if (own.gridDim.x != 1) return;" + wrongAt(65530));
  EXPECT_EQ(run("check").json()["verdict"], "miscompile");
}

TEST_F(LargeLaunch, ABufferMayHaveMoreThan4GiBAndNameOnlySomeOfItsBytes) {
  playground.addCase("large", "__global__ void k(int* p) { p[0] = 1 / (p[3000000000] - 7); }", R"(
[launch]
grid = 1
block = 1
[args]
p = { count = 3000000001, file = "p.bin", ranges = [[12000000000, 12000000001]] })");
  writeFile(playground / "large/p.bin", "\x07");
  EXPECT_EQ(run("check").json()["findings"][0]["kind"], "divide-by-zero");
  writeFile(playground / "large/p.bin", "\x08");
  EXPECT_EQ(run("check").json()["verdict"], "agrees");
  writeFile(playground / "large/p.bin", "ab");
  EXPECT_THAT(run("check").err, HasSubstr("holds 2 bytes, but the ranges have 1"));
}

TEST_F(LargeLaunch, TheGpuFindsTheBlockThatTheSampleLacks) {
  EmulatedGpu gpu;
  const auto textFor = [&](const std::string& body, Device device) {
    const LoadedCase loaded = loadCase(gpu, add(body), {.device = device, .stepsToSample = 50'000});
    return explain(assess(loaded.context, loaded.kernelCase), loaded.kernelCase, Lines::Users);
  };
  EXPECT_THAT(textFor(wrongAt(40'000), Device::Emulator), HasSubstr("agrees-in-part"));
  EXPECT_THAT(textFor(wrongAt(40'000), Device::Gpu),
              testing::AllOf(HasSubstr("miscompile:"), HasSubstr("cut to block (34, 19)")));
  EXPECT_THAT(textFor("out[i == 40000 ? 1 << 28 : i] = 1;", Device::Gpu),
              HasSubstr("[out-of-bounds]"));
  EXPECT_THAT(textFor("out[i] = 1;", Device::Gpu),
              testing::AllOf(HasSubstr("agrees-in-part"), HasSubstr("agree on the whole launch")));
}

} // namespace
} // namespace cureduce
