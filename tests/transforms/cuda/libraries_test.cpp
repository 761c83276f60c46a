#include "tests/transforms/harness.h"

#include <gtest/gtest.h>

namespace cureduce::transforms::test {
namespace {

TEST(DropLibrary, GivesTheThreadItsOwnValueInPlaceOfCub) {
  Example example(R"(#include <cub/warp/warp_reduce.cuh>
    template <class T> __global__ void k(T* out) {
      using Reduce = cub::WarpReduce<T>;
      __shared__ typename Reduce::TempStorage storage;
      *out = 2 * Reduce(storage).Sum(out[1] + 1);
      *out += Reduce(storage).Reduce(out[2], [](T x, T y) { return x | y; });
    })");
  example.kernelCase.kernel = "k<int>";
  expectResults("drop-library", example,
                {"template <class T> __global__ void k(T* out) { *out = 2 * (out[1] + 1); *out += "
                 "out[2]; }"});
}

TEST(DropLibrary, TakesGroupsOutOfVariablesAndParameters) {
  expectResults(
      "drop-library",
      "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;"
      "__device__ int f(cg::thread_block_tile<32> warp, int x) { return warp.shfl_down(x, 1); }" +
          inKernel("auto block = cg::this_thread_block(); cg::sync(block);"
                   "out[block.thread_rank()] = f(cg::tiled_partition<32>(block), a);"),
      {"__device__ int f(int x) { return x; }" +
           inKernel("__syncthreads(); out[threadIdx.x] = f(a);"),
       "__device__ int f(int x) { return __shfl_down_sync(~0, x, 1); }" +
           inKernel("__syncthreads(); out[threadIdx.x] = f(a);")});
}

TEST(DropLibraryCall, LeavesTheOtherCalls) {
  const auto kernel = [](const std::string& body) {
    return "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;" +
           inKernel("auto block = cg::this_thread_block();" + body);
  };
  expectResults("drop-library-call", kernel("block.sync(); out[block.thread_rank()] = a;"),
                {kernel("__syncthreads(); out[block.thread_rank()] = a;"),
                 kernel("block.sync(); out[threadIdx.x] = a;")});
}

TEST(DropLibrary, NeedsALibrary) { expectBodies("drop-library", "*out = a;", {}); }

TEST(DropHalf, ComputesInFloatWithTheSameValues) {
  Example example(R"(#include <cuda_fp16.h>
    __global__ void k(__half* p) { int half = __half2int_rn(p[0]); p[1] = __hmul(p[0], __float2half(half + 1.f)); })");
  example.kernelCase.arguments["p"] = {Elements{.count = 2, .raw = Blob(Bytes{0x00, 0x3e})}};
  const Case result = casesAfter("drop-half", example).at(0);
  EXPECT_EQ(
      normalized(result.source.text),
      normalized(
          "__global__ void k(float* p) { int half = (int)p[0]; p[1] = p[0] * (half + 1.f); }"));
  EXPECT_EQ(result.arguments.at("p"),
            (Value{Elements{.count = 2, .raw = Blob({0, 0, 0xc0, 0x3f})}}));
}

TEST(DropHalf, NeedsTheHeader) { expectBodies("drop-half", "*out = a;", {}); }

TEST(DropDirective, DropsPragmasAndUnusedHeaders) {
  const std::string header = "#include <cuda_fp16.h>\n";
  expectBodies("drop-directive", "#pragma unroll 2\nfor (;;);", {"for (;;);"});
  expectResults("drop-directive", header + inKernel(""), {inKernel("")});
  expectResults("drop-directive", header + inKernel("__half h;"), {});
}

} // namespace
} // namespace cureduce::transforms::test
