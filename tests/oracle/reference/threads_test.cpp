#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

using enum FindingKind;

const Setting twoWarps{.n = 16, .threads = 64};

TEST(Barriers, MayNotBeGoneAround) {
  expectFinding(BarrierDivergence, "go around it",
                "if (threadIdx.x < n) __syncthreads(); out[threadIdx.x] = 1;", twoWarps);
  expectFinding(BarrierDivergence, "go around it",
                "for (int i = threadIdx.x; i < 99; i += 64) __syncthreads(); out[threadIdx.x] = 1;",
                twoWarps);
  expectAccepted("for (int i = 0; i < n; ++i) __syncthreads(); out[threadIdx.x] = 1;", twoWarps);
}

TEST(Barriers, MayNotBeGoneAroundInAnyForm) {
  const auto expectBypass = [](const std::string& code) {
    expectFinding(BarrierDivergence, "go around it",
                  "int t = threadIdx.x;" + code + "out[threadIdx.x] = n;", twoWarps);
  };
  expectBypass("if (t < n) n = __syncthreads_count(1);");
  expectBypass("if (t < n) __barrier_sync(0);");
  expectBypass("do __syncthreads(); while ((t += 40) < 70);");
  expectBypass("switch (t / 32) { case 1: __syncthreads(); }");
  expectBypass("[&] { if (t < n) __syncthreads(); }();");
}

TEST(Barriers, ThatNeedNotBeOneInstructionMayBeMetLater) {
  expectAccepted("if (threadIdx.x < 32) __barrier_sync(0); out[threadIdx.x] = 1;"
                 "if (threadIdx.x >= 32) __barrier_sync(0); out[threadIdx.x] = 2;",
                 twoWarps);
}

TEST(Barriers, MayBeLeftOutByAnExit) {
  expectAccepted("if (threadIdx.x < n) { __syncthreads(); out[threadIdx.x] = 1; }", twoWarps);
  expectAccepted(R"(
    int t = threadIdx.x;
    { int a[2] = {}; if (t >= n) { out[t] = a[t & 1]; return; } __syncthreads(); }
    out[t] = 1;)",
                 twoWarps);
  expectAccepted(R"(
    for (int i = 0, t = threadIdx.x;; ++i) {
      if (i == t % 3) { out[t] = i ? n : t; return; }
      __syncthreads();
    })",
                 twoWarps);
}

TEST(Masks, MayNotNameLanesThatGoOnWithoutThem) {
  const auto vote = [](std::string_view mask) {
    return fmt::format("if (threadIdx.x < n) n = __any_sync({}, n); out[threadIdx.x] = n;", mask);
  };
  expectFinding(WarpMask, "the lanes 0xffff0000 go on", vote("~0u"), twoWarps);
  expectFinding(WarpMask, "go on", "out[threadIdx.x] = threadIdx.x < n ? __any_sync(~0u, n) : 0;",
                twoWarps);
  expectFinding(WarpMask, "go on", "out[threadIdx.x] = threadIdx.x < n && __any_sync(~0u, n);",
                twoWarps);
  expectAccepted(vote("0xffff"), twoWarps);
  expectAccepted("if (threadIdx.x >= n) return; out[threadIdx.x] = __any_sync(~0u, n);", twoWarps);
}

TEST(Shuffles, NeedAWidthThatIsAPowerOfTwo) {
  const std::string shuffle = "*out = __shfl_sync(1, 7, 0, n);";
  for (const int width : {0, 6, 64})
    expectFinding(WarpMask, fmt::format("width is {}", width), shuffle, {width});
  for (const int width : {1, 8, 32})
    expectAccepted(shuffle, {width});
}

TEST(CompareAndSwap, MayStartFromAPlainRead) {
  const std::string add = R"(
    int old = out[n], guess;
    do { guess = old; old = atomicCAS(&out[n], guess, guess + 1); } while (old != guess);)";
  expectAccepted(add, twoWarps);
  EXPECT_EQ(runOnReference(add, twoWarps).word(16), 64);
  expectFinding(Race, "", "int old = *out; atomicCAS(out, old, old + 1);", twoWarps);
}

TEST(Barriers, MayNotBeGoneAroundInAHelperWithManyCalls) {
  const std::string head = "__device__ void stage(bool meets) { if (meets) __syncthreads(); }"
                           "__global__ void k(int* out, int n) { int t = threadIdx.x;";
  for (const std::string calls :
       {"stage(true); stage(t < n);", "stage(t < n); stage(false);",
        "for (int i = 0; i < 3; ++i) stage(i < 2 || t < n);", "auto call = &stage; call(t < n);"})
    expectFinding(BarrierDivergence, "go around it", head + calls + "out[t] = 1; }", twoWarps);
  for (const std::string calls :
       {"stage(false); if (t >= n) return; stage(true);",
        "for (int i = 0; i < 4; ++i) { stage(i % 2); if (t == i) return; }",
        "for (int i = 0; i < t; ++i) stage(false); stage(true);"})
    expectAccepted(head + calls + "out[t] = 1; }", twoWarps);
}

TEST(Masks, MayNameLanesThatComeFromAnotherPlace) {
  const std::string head = "__device__ void meet(bool now) { if (now) __syncwarp(); }"
                           "__global__ void k(int* out, int n) { int t = threadIdx.x % 32;";
  expectAccepted(head + "meet(t < n); meet(t >= n); out[threadIdx.x] = 1; }", twoWarps);
  expectFinding(WarpMask, "go on", head + "meet(true); meet(t < n); out[threadIdx.x] = 1; }",
                twoWarps);
}

} // namespace
} // namespace cureduce
