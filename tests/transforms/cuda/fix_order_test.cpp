#include "tests/transforms/harness.h"

#include <gtest/gtest.h>

namespace cureduce::transforms::test {
namespace {

TEST(FixOrder, GivesOutTicketsByThreadBlockOrWarp) {
  Example example(inKernel("out[atomicAdd(out, a)] = 1;"));
  example.kernelCase.launch = {{2}, {64}};
  expectResults("fix-order", example,
                {inKernel("out[(int)((blockIdx.x * 64 + threadIdx.x) * a)] = 1;"),
                 inKernel("out[(int)(blockIdx.x * a)] = 1;"),
                 inKernel("out[(int)((blockIdx.x * 64 + threadIdx.x) / 32 * a)] = 1;")});
}

TEST(FixOrder, MakesTheWholeWarpActive) {
  expectBodies("fix-order", "*out = __activemask();", {"*out = (unsigned)(~0u);"});
}

TEST(FixOrder, LeavesAnAtomicWhoseResultIsNotUsed) {
  expectBodies("fix-order", "atomicAdd(out, a);", {});
}

} // namespace
} // namespace cureduce::transforms::test
