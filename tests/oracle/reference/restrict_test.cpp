#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

using enum FindingKind;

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

} // namespace
} // namespace cureduce
