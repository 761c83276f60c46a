#include "db/database.h"
#include "reducer/run/reduction.h"
#include "tests/helpers/playground.h"

namespace cureduce {
namespace {

using testing::HasSubstr;

/// A GPU that is the emulator, except that its ptxas gets some instruction wrong.
class StandInGpu : public Workers {
public:
  /// Spoils launch number `launch` of a module, or leaves it alone.
  using Bug = std::function<void(const std::string& ptx, std::uint64_t launch, Execution&)>;

  explicit StandInGpu(Bug bug)
      : Workers(builtFile("cureduce"), withoutNvcc()), bug_(std::move(bug)) {}

  GpuDescription gpu() override { return {"stand-in", "sm_90", "13.0"}; }

  Runs launch(const Module& module, const Inputs& inputs, std::uint32_t runs, double) override {
    const Execution right = emulate(module, inputs, 100'000'000).orFail().execution;
    const bool debug = module.ptx.find(", debug") != std::string::npos;
    std::vector<Tally> tallies;
    while (tallies.size() < runs &&
           (tallies.empty() || tallies.back().execution.end == End::Finished)) {
      tallies.push_back({right});
      if (!debug || alsoInDebugBuild(module.ptx))
        bug_(module.ptx, tallies.size(), tallies.back().execution);
    }
    return tallies;
  }

  Compilation compile(const CompileRequest& request, const std::stop_token& /*stale*/) override {
    if (refusesDebugBuilds && std::ranges::count(request.compile.flags, "-G") != 0)
      return {Compilation::Status::Rejected};
    return Workers::compile(request);
  }

  bool refusesDebugBuilds = false;
  std::function<bool(const std::string& ptx)> alsoInDebugBuild = [](const std::string&) {
    return false;
  };

private:
  static Toolkit withoutNvcc() {
    Toolkit toolkit = findToolkit();
    toolkit.nvcc.clear();
    return toolkit;
  }

  Bug bug_;
};

bool uses(const std::string& ptx, const char* instruction) {
  return ptx.find(instruction) != std::string::npos;
}

void flipLastBuffer(Execution& execution) {
  if (execution.buffers.empty() || execution.buffers.back().empty())
    return;
  Bytes bytes = execution.buffers.back().copy();
  bytes[0] ^= 1;
  execution.buffers.back() = Blob(std::move(bytes));
}

class OnAStandInGpu : public testing::Test {
protected:
  LoadedCase load(StandInGpu& gpu) const {
    return loadCase(
        gpu,
        playground.addCase("case", R"(
      __global__ void mix(const unsigned* in, unsigned* out) {
        const unsigned t = threadIdx.x;
        unsigned sum = 0;
        for (int i = 0; i < 4; ++i)
          sum += in[t + i] * 3;
        out[t] = __brev(sum) + 5;
        out[t + 32] = __popc(in[t]) * sum;
      })",
                           "[launch]\ngrid = 1\nblock = 32\n[args]\n"
                           "in = { count = 36, fill = \"iota\" }\nout = { count = 64 }\n"),
        {});
  }

  Reduction reduceOn(StandInGpu& gpu) const {
    Database database(playground / "history.db");
    History history(database);
    return reduce(gpu, history, load(gpu),
                  {.output = playground / "out", .jobs = 2, .strict = true}, {});
  }

  const Playground playground;
};

TEST_F(OnAStandInGpu, AWrongValueThatShowsOnlyOnceIsNotForgotten) {
  bool hasFailed = false;
  StandInGpu gpu([&](const std::string&, std::uint64_t, Execution& execution) {
    if (!std::exchange(hasFailed, true))
      flipLastBuffer(execution);
  });
  const LoadedCase loaded = load(gpu);
  const Assessment assessment = assess(loaded.context, loaded.kernelCase);
  EXPECT_NE(assessment.verdict, Verdict::Agrees);
  EXPECT_EQ(assessment.failure.value().failures, 1);
}

TEST_F(OnAStandInGpu, AFaultIsReducedAndStaysTheSameFault) {
  StandInGpu gpu([](const std::string& ptx, std::uint64_t, Execution& execution) {
    if (uses(ptx, "brev"))
      execution = {End::Fault, "CUDA_ERROR_ILLEGAL_INSTRUCTION"};
    else if (uses(ptx, "popc"))
      execution = {End::Fault, "CUDA_ERROR_ILLEGAL_ADDRESS"};
  });
  const Reduction reduction = reduceOn(gpu);
  const Assessment& assessment = reduction.reproducer.assessment;
  EXPECT_EQ(assessment.verdict, Verdict::Miscompile);
  EXPECT_EQ(assessment.stage, Stage::Ptxas);
  EXPECT_EQ(assessment.failure.value().fault, "CUDA_ERROR_ILLEGAL_INSTRUCTION");
  EXPECT_LE(reduction.after.tokens, 30);
}

TEST_F(OnAStandInGpu, AHangIsReduced) {
  StandInGpu gpu([](const std::string& ptx, std::uint64_t, Execution& execution) {
    if (uses(ptx, "popc"))
      execution = {End::Hang};
  });
  const Reduction reduction = reduceOn(gpu);
  EXPECT_EQ(reduction.reproducer.assessment.failure.value().symptom, Symptom::Hang);
  EXPECT_THAT(reduction.result.source.text, HasSubstr("__popc"));
  EXPECT_LE(reduction.after.tokens, 30);
}

TEST_F(OnAStandInGpu, AFailureInOneLaunchOfTwentyKeepsItsRate) {
  // Without popc the failure is still there, but five times as rare.
  StandInGpu gpu([](const std::string& ptx, std::uint64_t launch, Execution& execution) {
    if (uses(ptx, "brev") && launch % (uses(ptx, "popc") ? 20 : 100) == 0)
      flipLastBuffer(execution);
  });
  const Reduction reduction = reduceOn(gpu);
  EXPECT_EQ(reduction.reproducer.assessment.verdict, Verdict::Miscompile);
  EXPECT_DOUBLE_EQ(reduction.reproducer.assessment.failure.value().rate(), 0.05);
  EXPECT_LE(reduction.after.tokens, 50);
}

TEST_F(OnAStandInGpu, ASearchThatSlipsIntoADifferenceOfTheDebugBuildGoesBack) {
  StandInGpu gpu([](const std::string& ptx, std::uint64_t, Execution& execution) {
    if (uses(ptx, "brev"))
      flipLastBuffer(execution);
  });
  gpu.alsoInDebugBuild = [](const std::string& ptx) { return !uses(ptx, "popc"); };
  const Reduction reduction = reduceOn(gpu);
  EXPECT_EQ(reduction.reproducer.assessment.verdict, Verdict::Miscompile);
  EXPECT_THAT(reduction.result.source.text, HasSubstr("__popc"));
  EXPECT_LE(reduction.after.tokens, 50);
}

TEST_F(OnAStandInGpu, AFailureThatTheDebugBuildSharesIsNoMiscompile) {
  StandInGpu gpu(
      [](const std::string&, std::uint64_t, Execution& execution) { flipLastBuffer(execution); });
  gpu.alsoInDebugBuild = [](const std::string&) { return true; };
  const LoadedCase loaded = load(gpu);
  const Assessment assessment = assess(loaded.context, loaded.kernelCase);
  EXPECT_EQ(assessment.verdict, Verdict::Unsupported);
  EXPECT_THAT(assessment.reason, HasSubstr("debug build fails too"));
}

TEST_F(OnAStandInGpu, AFailureThatNoDebugBuildConfirmsIsNoMiscompile) {
  StandInGpu gpu(
      [](const std::string&, std::uint64_t, Execution& execution) { flipLastBuffer(execution); });
  gpu.refusesDebugBuilds = true;
  const LoadedCase loaded = load(gpu);
  const Assessment assessment = assess(loaded.context, loaded.kernelCase);
  EXPECT_EQ(assessment.verdict, Verdict::Unsupported);
  EXPECT_THAT(assessment.reason, HasSubstr("the debug build does not compile"));
}

TEST_F(OnAStandInGpu, AFaultMayNotComeToLieBehindABranchOnAnAddress) {
  StandInGpu gpu([](const std::string&, std::uint64_t, Execution& execution) {
    execution = {End::Fault, "CUDA_ERROR_ILLEGAL_INSTRUCTION"};
  });
  const LoadedCase loaded = load(gpu);
  const Goal goal = measureOriginal(loaded.context, loaded.kernelCase, true).goal;
  const auto keepsBranchOn = [&](std::string_view condition) {
    Case candidate = loaded.kernelCase;
    candidate.source = Source::verbatim(fmt::format(
        "__global__ void mix(const unsigned* in, unsigned* out) {{ if ({}) *out = 0; }}",
        condition));
    return judge(loaded.context, goal, candidate, {loaded.context.maxSteps}).kept();
  };
  EXPECT_TRUE(keepsBranchOn("in[1] & 1"));
  EXPECT_FALSE(keepsBranchOn("(unsigned long long)in >> 20 & 1"));
}

} // namespace
} // namespace cureduce
