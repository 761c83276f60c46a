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

TEST(Aliasing, ForgetsTheTypeOfALocalOnceItsFunctionHasReturned) {
  expectAccepted(R"(
    struct Pair { int a, b; __device__ int sum() const { return a + b; } };
    struct View { int* p; __device__ View(int* q) : p(q) {} __device__ int* data() const { return p; } };
    __device__ int first(int t) { Pair one{t, 2}, two{t, 3}, three{t, 4}; return one.sum() + two.sum() + three.sum(); }
    __device__ int second(int* p) { return (View(p).data() == p) + (View(p).data() == p); }
    __global__ void k(int* out) {
      const int sum = first(threadIdx.x);
      *(unsigned*)out = sum + second(out);
    })");
}

TEST(Aliasing, ForgetsWhatWasWrittenWhereAStructIsPassedOnTheStack) {
  expectAccepted(R"(
    struct Sizes { int all[16]; __device__ int sum() const { int s = 0; for (int n : all) s += n; return s; } };
    struct Table { int* p[8]; __device__ Table(int* q) { for (int*& own : p) own = q; } };
    __device__ bool first(int* q) { return Table(q).p[3] == q; }
    __device__ int second(Sizes sizes) { return sizes.sum(); }
    __global__ void k(int* out) {
      const Sizes sizes{};
      const bool same = first(out);
      *(unsigned*)out = same + second(sizes);
    })");
}

} // namespace
} // namespace cureduce
