#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

using enum FindingKind;

TEST(Alignment, OfTheAccessedTypeCountsOnDeclaredArrays) {
  expectFinding(Misaligned, "4 bytes is off by 1",
                "__shared__ alignas(4) char c[16]; *(int*)(c + n) = 1;", {1});
  expectFinding(Misaligned, "16 bytes is off by 4",
                "alignas(16) int a[8] = {}; int4 v = *(int4*)&a[n];", {1});
  expectFinding(Misaligned, "", "alignas(8) char c[16]; reinterpret_cast<double&>(c[n]) = 1;", {4});
  expectFinding(Misaligned, "",
                "alignas(4) char c[8] = {}; struct { int a : 3, b : 9; } s; s.b = *(int*)(c + n);",
                {1});
  expectAccepted("alignas(4) char c[16]; *(int*)(c + n) = 1;", {4});
}

TEST(Alignment, OfAWholeVectorCounts) {
  expectFinding(Misaligned, "16 bytes is off by 8", "*(int4*)(out + n) = int4{};", {2});
  expectFinding(Misaligned, "16 bytes is off by 8", "*out = ((int4*)(out + n))->x;", {2});
  expectAccepted("*(int4*)(out + n) = int4{};", {4});
}

TEST(Alignment, IsNotAskedOfPackedMembersOrMemcpy) {
  expectAccepted(
      "struct __attribute__((packed)) P { char c; int i; }; ((P*)out)->i = *(int*)(char*)&n;");
  expectAccepted("memcpy((char*)out + 1, &n, 4);");
}

TEST(Alignment, ThatADeclarationLacksIsAWarning) {
  const ReferenceRun run =
      runOnReference("char pad = 0, c[16]; *(int4*)c = int4{}; *out = c[n] + pad;");
  EXPECT_EQ(textOf(run.outcome.findings), "");
  EXPECT_THAT(run.warnings, testing::Contains("under-aligned"));
}

TEST(Alignment, ThatADeclarationLacksIsSeenThroughCalls) {
  const auto warningsWith = [](const std::string& attribute) {
    return runOnReference("__device__ void clear(char* p) { *(int4*)p = int4{}; }"
                          "__global__ void k() { " +
                          attribute + " __shared__ char c[16]; clear(c); }")
        .warnings;
  };
  EXPECT_THAT(warningsWith(""), testing::Contains("under-aligned"));
  EXPECT_THAT(warningsWith("alignas(16)"), testing::IsEmpty());
}

} // namespace
} // namespace cureduce
