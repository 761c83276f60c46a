#include "reducer/ticket/measure/baseline.h"

#include "tests/helpers/emulated_gpu.h"
#include "workers/loading.h"

namespace cureduce {
namespace {

class HangingGpu : public EmulatedGpu {
public:
  Runs launch(const Module&, const Inputs&, std::uint32_t, double seconds) override {
    limits.push_back(seconds);
    return std::vector<Tally>{{{.end = End::Hang}}};
  }

  std::vector<double> limits;
};

TEST(Baseline, WaitsBrieflyForAnEditToHangButInFullForABuild) {
  const Playground playground;
  HangingGpu gpu;
  const LoadedCase loaded =
      loadCase(gpu,
               playground.addCase("hang", "__global__ void k(int* out) { *out = 1; }",
                                  "[launch]\ngrid = 1\nblock = 1\n[args]\nout = { count = 1 }\n"),
               {.device = Device::Gpu});
  const Baseline baseline(loaded.context, loaded.kernelCase,
                          {.expectation = {.symptom = Expectation::Symptom::Hang}});
  const Build build{loaded.context.toolkit, loaded.kernelCase.compile};
  EXPECT_FALSE(baseline.isCuredBy(loaded.kernelCase, {build}));
  EXPECT_EQ(baseline.outcomeOf(build), BuildOutcome::Fails);
  EXPECT_THAT(gpu.limits, testing::ElementsAre(testing::Lt(0.1), testing::Ge(2)));
}

} // namespace
} // namespace cureduce
