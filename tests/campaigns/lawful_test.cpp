// The small form of the lawful device's campaign; bench/lawful.cpp is the long one.

#include "oracle/trial/trial.h"
#include "tests/helpers/lawful/campaign.h"
#include "tests/helpers/lawful/workloads.h"
#include "tests/helpers/playground.h"

namespace cureduce::lawful {
namespace {

Device& sharedDevice() {
  static Device device(builtFile("cureduce"));
  return device;
}

/// How many different outputs the devices of a few seeds give.
std::size_t outputsOf(const std::string& body) {
  const TemporaryFolder folder;
  const LoadedCase loaded =
      load(sharedDevice(),
           {{"kernel.cu", "__global__ void k(unsigned* __restrict__ out, const unsigned* "
                          "__restrict__ same, const float* x) { unsigned t = threadIdx.x; " +
                              body + " }"},
            {"case.toml", "source = 'kernel.cu'\n[launch]\ngrid = 2\nblock = 64\n[args]\n"
                          "out = { count = 256 }\nsame = { within = 'out' }\n"
                          "x = { count = 256, random = { seed = 1 } }\n"}},
           folder.path());
  const Trial trial(sharedDevice(), loaded.kernelCase, std::nullopt);
  std::set<Bytes> outputs;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    sharedDevice().become(seed);
    const Module module =
        trial.compile({loaded.context.toolkit, loaded.kernelCase.compile}, loaded.context.device)
            .module;
    const Execution execution = trial.run(module, loaded.context.device).orFail().front().execution;
    EXPECT_EQ(execution.end, End::Finished) << execution.detail;
    outputs.insert(execution.buffers.at(0).copy());
  }
  return outputs.size();
}

TEST(LawfulDevice, TakesEachFreedom) {
  for (const char* body :
       {R"(asm("{ .reg .b32 r; mov.b32 %0, r; }" : "=r"(out[t]));)",
        "unsigned some[8]; some[t % 2] = 1; out[t] = some[t % 8];",
        "__shared__ unsigned s[64]; if (x[t] > 2) s[t] = t; __syncthreads(); out[t] = s[1];",
        "out[t] = __float_as_uint(x[t] * x[t + 1] + x[t + 2]);",
        "out[t] = __float_as_uint(__expf(x[t]));",
        "if (blockIdx.x == 0) { out[t] = 1; __syncthreads(); out[64 + t] = same[t ^ 32]; }"})
    EXPECT_GT(outputsOf(body), 1) << body;
  // The emulator by itself knows two orders.
  EXPECT_GT(outputsOf("out[1 + atomicAdd(out, 1)] = t;"), 2);
  EXPECT_EQ(outputsOf("out[t] = __float_as_uint(__fmul_rn(x[t], x[t + 1]) + x[t + 2]);"), 1);
}

TEST(LawfulDevice, GetsNoCorrectKernelBlamed) {
  std::set<Verdict> verdicts;
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const TrialResult result = checkCorrectKernel(sharedDevice(), {.seed = seed, .statements = 6});
    EXPECT_EQ(result.fault + result.remark, "");
    verdicts.insert(result.verdict);
  }
  EXPECT_THAT(verdicts,
              testing::IsSupersetOf({Verdict::Agrees, Verdict::Rounding, Verdict::OrderDependent}));
}

TEST(LawfulDevice, GetsNoWorkloadBlamed) {
  for (std::uint64_t seed = 0; seed < allWorkloads().size(); ++seed) {
    // Every other one has fast math.
    const TrialResult result =
        checkWorkload(sharedDevice(), seed + seed % 2 * allWorkloads().size());
    EXPECT_EQ(result.fault + result.remark, "");
  }
}

TEST(LawfulDevice, LetsNoReductionSlideFromItsBugIntoAFreedom) {
  for (const bool inAsm : {false, true}) {
    const std::optional<TrialResult> result = reduceToOwnBug(
        sharedDevice(), {.seed = 1, .statements = 3, .hasBait = true, .baitIsAsm = inAsm});
    ASSERT_TRUE(result);
    EXPECT_EQ(result->fault, "");
  }
}

} // namespace
} // namespace cureduce::lawful
