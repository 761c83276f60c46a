#include "tests/transforms/guided/observed_example.h"

namespace cureduce::transforms::test {
namespace {

const std::string adder = "template <class Sum, class T> __device__ T add_to(Sum* sum, T value) {"
                          " atomicAdd(sum, value); return value; }";

TEST(StoreValues, AddsUpWholeValuesFirstAndThenTheirParts) {
  expectResults("store-values", observed({inKernel("*out = a * 0.5f > b;")}),
                {"__device__ unsigned long long sum_in_line_2_;" + adder +
                     inKernel("*out = add_to(&sum_in_line_2_, a * 0.5f > b);"),
                 "__device__ double sum_in_line_2_;" + adder +
                     inKernel("*out = add_to(&sum_in_line_2_, a * 0.5f) > b;")});
}

TEST(StoreValues, LeavesWhatIsOnlyFetchedOrNeverRuns) {
  expectResults("store-values", observed({inKernel("*out = a; if (out[1]) *out = a + b;")}), {});
}

TEST(StoreInstead, EndsTheKernelAtAValueOfEachThread) {
  Scene scenario{inKernel("if (a < 9) atomicAdd(out, a * b); __syncthreads(); atomicMax(out, 3); "
                          "atomicMin(out, b); atomicOr(out, a);")};
  expectResults("store-instead", observed(scenario), {});
  scenario.launch.block = {2};
  expectResults("store-instead", observed(scenario),
                {"__global__ void k(int* out, int a, int b, int* stored) {"
                 "if (a < 9) stored[threadIdx.x] = a * b; }"});
}

} // namespace
} // namespace cureduce::transforms::test
