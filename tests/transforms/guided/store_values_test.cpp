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

} // namespace
} // namespace cureduce::transforms::test
