// Hopper's instructions must leave a kernel's outputs fit to be compared.

#include "oracle/evidence/comparison.h"
#include "oracle/evidence/failure.h"
#include "tests/helpers/playground.h"
#include "workers/loading.h"

namespace cureduce {
namespace {

class HopperEvidence : public testing::Test {
protected:
  /// After both orders, of one warp in which `elected` is true for one lane.
  emulator::Outcome referenceOf(const std::string& parameters, const std::string& body,
                                const std::string& arguments) {
    const fs::path folder = playground.addCase(
        "case",
        fmt::format(R"(#include <cuda.h>
#include <cuda/barrier>
namespace tma = cuda::device::experimental;
__global__ void k(float* out{}) {{
  int elected;
  asm volatile("{{ .reg .pred p; elect.sync _|p, -1; selp.s32 %0, 1, 0, p; }}" : "=r"(elected));
  {}
}})",
                    parameters, body),
        "[launch]\ngrid = 1\nblock = 32\n[compile]\narch = 'sm_90'\n[args]\nout = { count = 4 }\n" +
            arguments);
    const LoadedCase loaded = loadCase(workers, folder, {Device::Emulator});
    Trial trial(workers, loaded.kernelCase, 1'000'000);
    EXPECT_TRUE(tryAnotherOrder(trial));
    EXPECT_TRUE(trial.reference().findings.empty());
    return trial.reference();
  }

  const Playground playground;
  Workers workers{builtFile("cureduce"), findToolkit()};
};

TEST_F(HopperEvidence, OnlyWhatDependsOnTheElectedLaneIsMarked) {
  const emulator::Outcome outcome =
      referenceOf("", "if (elected) out[0] = 7, out[1] = threadIdx.x;", "");
  EXPECT_EQ(marksOn(outcome.marks[0].bytes(), 0, 4), 0);
  EXPECT_EQ(marksOn(outcome.marks[0].bytes(), 4, 4), emulator::Order);
}

TEST_F(HopperEvidence, ATileOfTf32IsBoundedByItsNeighbours) {
  const emulator::Outcome outcome =
      referenceOf(", const __grid_constant__ CUtensorMap map", R"(
  __shared__ alignas(128) float tile[4];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (elected) {
    init(&barrier, 1);
    tma::fence_proxy_async_shared_cta();
    tma::cp_async_bulk_tensor_1d_global_to_shared(tile, &map, 0, barrier);
    barrier.wait(cuda::device::barrier_arrive_tx(barrier, 1, sizeof tile));
    out[0] = tile[0], out[1] = tile[1];
  })",
                  "map.tensor_map = { data = { type = 'float', values = [1.5, 1.0001, 0, 0] }, "
                  "type = 'tf32', dims = [4], box = [4] }");
  EXPECT_EQ(marksOn(outcome.marks[0].bytes(), 0, 4), 0);
  const emulator::Bound* bound = boundAt(outcome.bounds[0], 4);
  ASSERT_NE(bound, nullptr);
  EXPECT_EQ(std::pair(bound->low, bound->high), std::pair(0x3f800000UL, 0x3f802000UL));
}

} // namespace
} // namespace cureduce
