#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

using enum FindingKind;

TEST(Aliasing, FollowsTheNamesOfDynamicSharedMemory) {
  const auto source = [](const std::string& body) {
    return "extern __shared__ int a[], b[]; struct V { int* p; };"
           "__device__ int get(V v) { return *v.p; }"
           "__global__ void k(int* out) { a[0] = 1; b[1] = 2;" +
           body + "}";
  };
  expectFinding(Aliasing, "written through `a` is read through `b`", source("*out = get({b});"));
  expectFinding(Aliasing, "read through `a` is written through `b`",
                source("__syncthreads(); *out = get({a}); b[0] = 3;"));
  expectAccepted(source("*out = get({a}); __syncthreads(); b[0] = 3; out[1] = get({b});"));
  expectBlindSpot(Aliasing, "several names",
                  source("size_t x[1] = {(size_t)b}; *out = *(int*)*x;"));
}

} // namespace
} // namespace cureduce
