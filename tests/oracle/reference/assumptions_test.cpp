#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

using enum FindingKind;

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
