#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

using enum FindingKind;

const std::string copy = R"(
  __device__ void copy(int* __restrict__ to, const int* __restrict__ from) {
    for (int i = 0; i < 4; ++i) to[i] = from[i]; // fault
  }
  __global__ void k(int* out, int n) { copy(out + n, out); })";

TEST(RestrictPointers, MustNotShareBytesThatChange) {
  expectFinding(Restrict, "__restrict__ pointer", copy, {3});
  expectFinding(Restrict, "__restrict__ pointer", copy, {0});
  expectAccepted(copy, {4});
}

TEST(RestrictPointers, MayShareBytesThatAreOnlyRead) {
  expectAccepted(R"(
    __device__ int sum(const int* __restrict__ a, const int* __restrict__ b) { return *a + *b; }
    __global__ void k(int* out) { *out = sum(out, out); })");
}

TEST(RestrictPointers, BindOnlyWhileInScope) {
  expectFinding(Restrict, "`p` is also read in another way",
                "int* __restrict__ p = out; *p = 1; out[1] = *out;");
  expectAccepted("{ int* __restrict__ p = out; *p = 1; } out[1] = *out;");
}

TEST(RestrictPointers, CoverWhatDerivesFromThem) {
  expectAccepted(R"(
    struct View { int* p; __device__ void bump() { ++*p; } };
    __device__ void inner(int* __restrict__ q) { *q += 1; }
    __device__ void outer(int* __restrict__ p) {
      for (int* q = p; q != p + 2; ++q) inner(q);
      View{p}.bump();
      *(int*)((unsigned long long)p + 4) = *p;
    }
    __global__ void k(int* out) { outer(out); outer(out); })");
}

TEST(RestrictPointers, SeeAccessesInCallees) {
  expectFinding(Restrict, "`p`", R"(
    __device__ int g;
    __device__ int peek() { return g; }
    __device__ int poke(int* __restrict__ p) { *p = 1; return peek(); } // fault
    __global__ void k(int* out) { *out = poke(&g); })");
}

TEST(RestrictPointers, OfAKernelAreBrokenByTheCase) {
  const std::string kernel =
      "__global__ void k(int* __restrict__ a, int* __restrict__ b) { *a = *b; }";
  expectFinding(Restrict, "", kernel, {.arguments = {{"b", {Within{"a"}}}}});
  expectAccepted(kernel, {.arguments = {{"b", {Within{"a", 4}}}}});
}

TEST(RestrictPointers, AreSharedByThreadsOnlyAsKernelParameters) {
  const std::string exchange =
      "p[threadIdx.x] = 1; __syncthreads(); p[2 + threadIdx.x] = p[1 - threadIdx.x];";
  expectAccepted("__global__ void k(int* __restrict__ p) {" + exchange + "}", {.threads = 2});
  expectFinding(Restrict, "by another thread",
                "__device__ void f(int* __restrict__ p) {" + exchange +
                    "} __global__ void k(int* out) { f(out); }",
                {.threads = 2});
}

const std::string view = R"(
  struct Input { const int* __restrict__ from; };
  struct View : Input { int* __restrict__ to; __device__ void copy() { *to = *from + 1; } }; // fault
)";

TEST(RestrictMembers, BindWhileTheirVariableLives) {
  const std::string local =
      view + "__global__ void k(int* out, int n) { { View v{{out}, out + n}; v.copy(); } ++*out; }";
  expectFinding(Restrict, "pointer `v.", local, {0});
  expectAccepted(local, {1});
  const std::string passed = view + R"(
    __device__ void run(View v) { v.copy(); }
    __global__ void k(int* out, int n) { View own{{out}, out + n}; run(own); own.copy(); })";
  expectFinding(Restrict, "", passed, {0});
  expectAccepted(passed, {1});
}

TEST(RestrictMembers, CoverTheCopiesThatAreMadeOfThem) {
  expectAccepted(R"(
    struct View { int* __restrict__ p; };
    __global__ void k(int* out) {
      View v{out + threadIdx.x};
      auto bump = [=] { ++*v.p; };
      *v.p = 1; bump(); __syncthreads(); v.p[2] = v.p[threadIdx.x ? -1 : 1];
    })",
                 {.threads = 2});
}

/// Each way writes 2 through `q`, which the second call of `f` makes the same as `p`.
TEST(RestrictPointers, AreFollowedOnEveryWay) {
  for (const std::string way : {
           "V v{q}; *v.p = 2;",
           "V v{q}, w = v; put(w);",
           "*make(q).p = 2;",
           "int* all[2] = {g, q}; *all[1] = 2;",
           "[=] { *q = 2; }();",
           "[&] { *q = 2; }();",
           "__shared__ int* s; s = q; *s = 2;",
           "g = q; *g = 2;",
           "auto call = &set; call(q, 2);",
           "*(int*)((size_t)q + 3 & ~3ull) = 2;",
           "atomicExch(q, 2);",
           "atomicInc((unsigned*)q, 9);",
           "memset(q, 0, 4);",
           "int two = 2; memcpy(q, &two, 4);",
           "__stcg(q, 2);",
           R"(asm volatile("st.u32 [%0 + 4], 2;" :: "l"(q - 1) : "memory");)",
       }) {
    const std::string head =
        "struct V { int* p; }; __device__ int* g;"
        "__device__ V make(int* p) { return {p}; }"
        "__device__ void put(V v) { *v.p = 2; }"
        "__device__ void set(int* p, int n) { n ? set(p, n - 1) : void(*p = 2); }"
        "__device__ int f(int* __restrict__ p, int* __restrict__ q) { *p = 1;" +
        way + "return *p + *q; } __global__ void k(int* out, int n) {";
    expectAccepted(head + "f(out, out + 1); }");
    expectFinding(Restrict, "in another way", head + "f(out, out); }");
  }
}

TEST(RestrictPointers, AreFollowedThroughTheToolkitsCode) {
  const std::string source = R"(#include <cuda/std/utility>
    __device__ void f(int* __restrict__ p, int* q) { cuda::std::swap(*p, *q); ++*p; } // fault
    __global__ void k(int* out, int n) { f(out, out + n); })";
  expectFinding(Restrict, "`p`", source, {0});
  expectAccepted(source, {1});
}

TEST(RestrictPointers, StartAfreshWithEachCall) {
  expectFinding(
      Restrict, "",
      "__device__ int* f(int* __restrict__ p, int* q) { *p = *q; return p; }"
      "__global__ void k(int* out) { int* __restrict__ a = out; a = f(a, a + 1); f(a, a); }");
  expectAccepted("__device__ void f(int* __restrict__ p, int* __restrict__ q, int n) {"
                 "  *p = *q; if (n) f(q, p, 0); }"
                 "__global__ void k(int* out) { f(out, out + 1, 1); }");
}

TEST(RestrictPointers, IncludeReferencesArraysAndThis) {
  for (const std::string body : {
           "int& __restrict__ r = *out; r = out[n];",
           "int* __restrict__ a[2] = {out, out + n}; *a[0] = *a[1];",
           "struct S { int x; __device__ void f(int* q) __restrict__ { x = *q; } };"
           "((S*)out)->f(out + n);",
       }) {
    expectFinding(Restrict, "", body, {0});
    expectAccepted(body, {1});
  }
}

TEST(RestrictPointers, AreABlindSpotOnlyWhereALostTrailMeetsThem) {
  const std::string asInteger =
      "int* __restrict__ p = out; size_t a[1] = {(size_t)p}; *p = 1; ((int*)a[0])[n] = 2;";
  expectBlindSpot(Restrict, "as an integer", asInteger, {0});
  expectAccepted(asInteger, {1});
  const std::string global = "__device__ int* __restrict__ g;"
                             "__global__ void k(int* out, int n) { g = out; *g = out[n]; }";
  expectBlindSpot(Restrict, "outside the stack", global, {0});
  expectAccepted(global, {1});
}

TEST(RestrictPointers, ToConstMayNotBeWrittenThrough) {
  const std::string head = "__global__ void k(int* out, const int* __restrict__ in) {";
  expectFinding(ConstWrite, "`in`", head + "[&] { atomicAdd((int*)in, 1); }(); }");
  expectFinding(ConstWrite, "`in`", head + R"(asm volatile("st.u32 [%0], 1;" :: "l"(in)); })");
  expectAccepted(head + "int* both[] = {(int*)in, out}; *both[1] = *both[0]; }");
}

TEST(Structs, MayNotBeAssignedOverAPartOfThemselves) {
  const std::string source = "struct S { int a[2]; }; *(S*)(out + n) = *(S*)out;";
  expectFinding(Restrict, "overlap", source, {1});
  expectAccepted(source, {0});
  expectAccepted(source, {2});
}

} // namespace
} // namespace cureduce
