#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

using enum FindingKind;

TEST(Overflow, NamesTheOperands) {
  expectFinding(SignedOverflow, "2147483647 + 1 overflows `int`", "*out = n + 1;", {INT_MAX});
  expectFinding(SignedOverflow, "-2147483648 - 1 overflows", "*out = --n + 0;", {INT_MIN});
  expectFinding(SignedOverflow, "65536 * 65536", "*out = n * n;", {65536});
  expectFinding(SignedOverflow, "-(-2147483648)", "*out = -n;", {INT_MIN});
  expectFinding(SignedOverflow, "-2147483648 / -1", "*out = n % (*out - 1);", {INT_MIN});
  expectFinding(SignedOverflow, "`long long`", "long long w = n; *out = w * w * w;", {1 << 30});
  expectFinding(SignedOverflow, "`__int128`", "__int128 w = (__int128)n << 90; *out = w * w;", {1});
}

TEST(Overflow, IsFoundAfterPromotionToInt) {
  expectFinding(SignedOverflow, "65535 * 65535", "unsigned short h = n; *out = h * h;", {65535});
}

TEST(Overflow, IsFoundInAbs) {
  expectFinding(SignedOverflow, "abs(-2147483648)", "\n*out = abs(n); // fault", {INT_MIN});
  expectFinding(SignedOverflow, "abs(", "*out = llabs(LLONG_MIN + n);");
  expectAccepted("*out = abs(n);", {INT_MIN + 1});
}

TEST(Overflow, IsNotFoundWhereValuesWrapByDefinition) {
  expectAccepted("short h = n; h += 30000; ++h; *out = n * 3u + h + __mul24(n, n);", {INT_MAX});
  expectAccepted("*out = __hadd(n, n) ^ __rhadd(n, n) ^ __mulhi(n, n) ^ __sad(n, -n, 1);",
                 {INT_MAX});
}

TEST(Overflow, LetsTheRunGoOn) {
  const ReferenceRun run = runOnReference("out[0] = n + 1; out[1] = 7;", {INT_MAX});
  EXPECT_EQ(run.outcome.findings.size(), 1);
  EXPECT_EQ(run.word(1), 7);
}

TEST(Shifts, NeedACountWithinTheWidth) {
  expectFinding(Shift, "by 32 is out of range", "*out = 1u >> n;", {32});
  expectFinding(Shift, "by -1 is out of range", "*out = 1u << n;", {-1});
  expectFinding(Shift, "by 4294967296", "*out = 1u << (1LL << n);", {32});
  expectAccepted("*out = 1 << n;", {31});
}

TEST(Shifts, OfSignedValuesFollowTheStandardInUse) {
  expectFinding(Shift, "-1 << 1 shifts a negative value", "*out = n << 1;", {-1});
  expectFinding(Shift, "4 << 30 does not fit", "*out = n << 30;", {4});
  expectAccepted("*out = n << 1;", {.n = -1, .flags = {"-std=c++20"}});
}

TEST(Shifts, PastAMaskGiveZero) {
  const ReferenceRun run =
      runOnReference("out[0] = (unsigned char)n >> 15; out[1] = (n & 0xff0ull) >> 20;", {-1});
  EXPECT_EQ(run.word(0), 0);
  EXPECT_EQ(run.word(1), 0);
}

TEST(Division, ByZeroIsFoundEvenWhereTheResultIsUnused) {
  expectFinding(DivideByZero, "7 is divided by zero", "*out = 7 / n;");
  expectFinding(DivideByZero, "7 is divided by zero", "7u % n;");
  expectAccepted("*out = 1.0f / n > 0;");
}

TEST(FloatCasts, NeedAValueInRange) {
  expectFinding(FloatCast, "4294967300 is outside the range of `int`", "*out = n * 4.0f;",
                {1 << 30});
  expectFinding(FloatCast, "-1 is outside", "*out = (unsigned)(double)n;", {-1});
  expectAccepted("*out = (unsigned)(n * 0.5f) + __float2int_rz(n * 1e20f);", {-1});
}

TEST(Constants, AreCheckedThoughClangFoldsThem) {
  expectFinding(Shift, "1 << 32", "const int m = 1 << 32; *out = m;");
  expectFinding(Shift, "1 << 40", "if (1 << 40) *out = 1;");
  expectFinding(SignedOverflow, "2147483647 + 1", "int a[2] = {0, 2147483647 + 1}; *out = a[n];");
  expectFinding(SignedOverflow, "-(-2147483648)", "const int m = -(-2147483647 - 1); *out = m;");
  expectFinding(FloatCast, "300", "const signed char c = 300.0; *out = c;");
  expectFinding(DivideByZero, "", "const int m = 1 / 0; *out = m;");
}

TEST(Constants, AreFollowedToTheirDefinitions) {
  expectFinding(Shift, "1 << 33", R"(
    const int wide = 1 << 33; // fault
    const int mask = wide - 1;
    __global__ void k(int* out) { *out = mask; })");
}

TEST(Constants, AreCheckedInsideConstexprCalls) {
  const std::string functions = "constexpr __device__ int bit(int i) { return 1 << i; }"
                                "constexpr __device__ int next(int i) { return i + 1; }"
                                "__global__ void k(int* out) ";
  expectFinding(Shift, "call of `bit`", functions + "{ const int m = bit(32); *out = m; }");
  expectFinding(SignedOverflow, "call of `next`",
                functions + "{ const int m = next(INT_MAX); *out = m; }");
  expectAccepted(functions + "{ const int m = bit(next(30)); *out = m; }");
}

TEST(Constants, CountOnlyWhereTheyAreEvaluated) {
  expectAccepted("const int w = 32; *out = w < 32 ? 1 << w : sizeof(1 << w);");
  expectAccepted("if (n) { const int m = 1 << 32; *out = m; }");
  expectAccepted("if (n) *out = 1 << 32;");
}

TEST(FloatCasts, ReachInt128) {
  EXPECT_EQ(runOnReference("*out = (__int128)(n * 0x1p80f) >> 79;", {3}).word(0), 6);
}

TEST(LibraryArithmetic, IsCheckedAtTheUsersCall) {
  const auto source = [](const std::string& body) {
    return "#include <cuda/std/functional>\n#include <cuda/std/utility>\n"
           "using namespace cuda::std; __global__ void k(int* out, int n) {" +
           body + "} // fault";
  };
  expectFinding(SignedOverflow, "65536 * 65536", source("*out = multiplies<int>()(n, n);"),
                {65536});
  expectFinding(SignedOverflow, "", source("if (plus<int>()(n, n) > 0) *out = 1;"), {1 << 30});
  expectFinding(DivideByZero, "", source("*out = modulus<int>()(1, n);"));
  expectFinding(FloatCast, "range of `int`", source("*out = pair<int, int>(n * 1e10f, 0).first;"),
                {1});
  expectAccepted(source("plus<int>()(n, n); *out = 1;"), {1 << 30});
}

TEST(LibraryArithmetic, OfIntrinsicsAndAtomicsWraps) {
  expectAccepted(
      "atomicSub(out, n); atomicSub_block(out, n); out[1] = __mul24(n, n) ^ __hadd(n, n);",
      {INT32_MIN});
}

} // namespace
} // namespace cureduce
