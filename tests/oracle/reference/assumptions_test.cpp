#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

using enum FindingKind;

TEST(Assumptions, MustHold) {
  expectFinding(Assumption, "is false", "__builtin_assume(n > 0);");
  expectFinding(Assumption, "16 bytes, but is off by 4",
                "*(int*)__builtin_assume_aligned(out + n, 16) = 1;", {1});
  expectFinding(Assumption, "unreachable", "if (n == 0) __builtin_unreachable();");
  expectAccepted("__builtin_assume(n == 4); *(int*)__builtin_assume_aligned(out + n, 16) = 1;",
                 {4});
}

TEST(Assumptions, MustHaveNoSideEffect) {
  expectFinding(Assumption, "side effect", "__builtin_assume(++n > 0); *out = n;");
}

TEST(Assumptions, IncludeTheRangeOfBoolsAndEnums) {
  expectFinding(Assumption, "2 is not a value of `bool`", "bool b; memcpy(&b, &n, 1); *out = b;",
                {2});
  expectFinding(Assumption, "2 is not a value of `E`", "enum E { a, b }; E e = (E)n; *out = e;",
                {2});
  expectAccepted("enum E : int { a, b }; E e = (E)n; *out = e;", {2});
}

TEST(Assumptions, IncludeThoseOfBuiltins) {
  expectFinding(Assumption, "is given 0", "*out = __builtin_clz(n);");
  expectAccepted("*out = __clz(n) + __ffs(n);");
}

TEST(Assumptions, IncludePurity) {
  expectFinding(Assumption, "`next` is declared pure, but writes", R"(
    __device__ __attribute__((pure)) int next(int* p) { return ++*p; } // fault
    __global__ void k(int* out) { out[1] = next(out); })");
  expectFinding(Assumption, "`get` is declared const, but reads", R"(
    __device__ __attribute__((const)) int get(int* p) { return *p; } // fault
    __global__ void k(int* out) { out[1] = get(out); })");
  expectAccepted(R"(
    __device__ __attribute__((pure)) int get(int* p) { int a[2] = {}; a[*p] = 1; return a[0]; }
    __global__ void k(int* out) { out[1] = get(out); })");
}

TEST(Assumptions, IncludeThePurityOfWhatAPureFunctionCalls) {
  expectFinding(Assumption, "`next` is declared pure, but writes", R"(
    __device__ void bump(int* p) { ++*p; } // fault
    __device__ __attribute__((pure)) int next(int* p) { bump(p); return 1; }
    __global__ void k(int* out) { int a = 0; *out = next(&a); })");
  expectFinding(Assumption, "`next` is declared pure, but writes", R"(
    __device__ __attribute__((pure)) int next(int* p) { return atomicAdd(p, 1); } // fault
    __global__ void k(int* out) { out[1] = next(out); })");
  expectFinding(Assumption, "`get` is declared const, but reads", R"(
    struct View { int* p; };
    __device__ __attribute__((const)) int get(View v) { return *v.p; } // fault
    __global__ void k(int* out) { out[1] = get({out}); })");
  expectAccepted(R"(
    __device__ void put(int* p, int v) { if (v > 1) put(p, v - 1); else *p = v; }
    __device__ __attribute__((const)) int get(int v) { int a; put(&a, v); return min(a, 2); }
    __global__ void k(int* out) { put(out, get(3)); })");
}

TEST(Assumptions, IncludeTheTypeOfAFunctionPointer) {
  expectFinding(Assumption, "`twice` is called through", R"(
    __device__ int twice(int v) { return 2 * v; }
    __global__ void k(int* out) { auto f = (int (*)(float))twice; *out = f(1); } // fault)");
}

TEST(Assumptions, IncludeLaunchBounds) {
  const std::string kernel = "__global__ void __launch_bounds__(32) k() {}";
  expectFinding(Assumption, "has 33 threads", kernel, {.threads = 33});
  expectAccepted(kernel, {.threads = 32});
}

TEST(Memcpy, NeedsRangesThatDoNotOverlap) {
  expectFinding(Restrict, "8 bytes", "memcpy(out + n, out, 8);", {1});
  expectAccepted("memcpy(out + n, out, 8);", {2});
}

TEST(ReadOnlyCache, ServesOnlyBytesThatTheKernelNeverWrites) {
  expectFinding(ConstWrite, "read-only cache", "out[0] = 1; out[1] = __ldg(out);");
  expectFinding(ConstWrite, "read-only cache", "out[0] = __ldg(out) + 1;");
  expectFinding(ConstWrite, "read-only cache", "out[3] = __ldg((int4*)out).x;");
  expectAccepted("out[1] = __ldg(out); out[2] = out[1];");
}

TEST(Loops, WithNoEffectMustStillEnd) {
  expectFinding(NonTermination, "", "while (n) {} *out = 1;", {1});
  expectFinding(NonTermination, "",
                "for (unsigned char i = 0; i < n; ++i) { int a[2] = {}; a[i & 1] = 1; }", {300});
}

TEST(Assumptions, IncludePurityHoweverTheWriteIsHidden) {
  for (const std::string write :
       {"struct { int* q; } v{p}; *v.q = 1;", "auto call = &set; call(p);",
        R"(asm volatile("st.u32 [%0], 1;" :: "l"(p));)"}) {
    const std::string head = "__device__ void set(int* p) { *p = 1; }"
                             "__device__ __attribute__((pure)) int f(int* p, int n) {"
                             "int own; if (n) p = &own;" +
                             write + "return *p; }";
    const std::string source = head + "__global__ void k(int* out, int n) { out[1] = f(out, n); }";
    expectFinding(Assumption, "`f` is declared pure", source, {0});
    expectAccepted(source, {1});
  }
}

} // namespace
} // namespace cureduce
