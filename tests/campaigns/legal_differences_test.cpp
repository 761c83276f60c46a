// The ways in which Clang and NVIDIA's compiler may differ with neither wrong, from end to end.

#include "oracle/explanation.h"
#include "tests/campaigns/shared_workers.h"

namespace cureduce {
namespace {

struct Difference {
  std::string name;
  /// What keeps it from being a miscompile: a verdict, the kind of a finding, or a message's words.
  std::string defence;
  /// Of `k(int* out, int n)`, where `n` is 4.
  std::string body;
  std::string declarations;
};

const std::string debugRule = "debug build differs";
const std::string markedDecision = "decide a branch or an address";
const std::string sinesDiffer = "(sinf(1.f) != sinf(n / 4.f))";

const std::vector<Difference> differences{
    {"VersionMacros", "agrees", "*out = __CUDACC_VER_MAJOR__;"},
    {"CompilerMacros", "agrees",
     "\n#if defined __clang__ || defined __GNUC__ || defined __CUDACC_DEBUG__\n*out = "
     "1;\n#endif\n"},
    {"UndefinedConstant", "shift", "const int m = 1 << 32; *out = m;"},
    {"SizeOfThreadIdx", "agrees", "*out = sizeof threadIdx;"},
    {"TypeOfIsnan", debugRule, "*out = sizeof isnan(1.f);"},
    {"TypeOfNull", debugRule, "*out = sizeof NULL;"},
    {"SizeOfLongDouble", debugRule, "*out = sizeof(long double);"},
    {"TypeOfClock", debugRule, "*out = sizeof clock();"},
    {"SignOfPlainEnum", debugRule, "enum E { a, b }; *out = (__underlying_type(E))-n < 0;"},
    {"CopyElision", debugRule, "*out = make(n).copies;", R"(
      struct C { int copies = 0; C() = default; __device__ C(const C& c) : copies(c.copies + 1) {} };
      __device__ C make(int n) { if (n) { C a; return a; } C b; return b; })"},
    {"StructReadAroundItsIndex", debugRule, "int2 v = {0, 7}; ((int2*)out)[v.x++] = v;"},
    {"EffectInAssumption", "assumption", "__builtin_assume(++n > 0); *out = n;"},
    {"FalseAssumption", "assumption", "__builtin_assume(n == 3); *out = n;"},
    {"FalseAlignment", "assumption", "*out = (long)__builtin_assume_aligned(out + 1, 16) & 15;"},
    {"LyingPure", "assumption", "next(out);", R"(
      __device__ void bump(int* p) { ++*p; }
      __device__ __noinline__ __attribute__((pure)) int next(int* p) { bump(p); return 1; })"},
    {"CastFunctionPointer", "assumption", "*out = ((int (*)(float))twice)(n);",
     "__device__ int twice(int v) { return 2 * v; }"},
    {"AsmChangesItsInput", "inline-asm",
     R"(asm("add.s32 %1, %1, 1; mov.s32 %0, %1;" : "=r"(out[0]) : "r"(n)); out[1] = n;)"},
    {"AsmPassesACarry", "inline-asm",
     R"(asm("add.cc.u32 %0, %0, -1;" : "+r"(n)); asm("addc.u32 %0, 0, 0;" : "=r"(*out));)"},
    {"AsmHidesALoad", "inline-asm",
     R"(asm("ld.u32 %0, [%1];" : "=r"(n) : "l"(out)); *out = n + 1;)"},
    {"AsmLacksEarlyClobber", "inline-asm",
     R"(asm("mov.s32 %0, 1; add.s32 %0, %0, %1;" : "=r"(n) : "r"(n)); *out = n;)"},
    {"WriteToConstLocal", "const-write", "const int c = 1; *(int*)&c = n; *out = c;"},
    {"WriteToConstant", "const-write", "*(int*)&c = n; *out = c;", "__constant__ int c = 1;"},
    {"LdgOfWrittenBytes", "const-write", "out[0] = n; out[1] = __ldg(out);"},
    {"OverlappingMemcpy", "restrict", "*out = 1; memcpy(out + 1, out, 4 * n);"},
    {"TwoDynamicSharedNames", "aliasing", "a[0] = 1; b[0] = n; *out = a[0];",
     "extern __shared__ int a[]; extern __shared__ int b[];"},
    {"PointerOverflow", "out-of-bounds", "*out = out + (1LL << 60) * n > out;"},
    {"InexactPointerDifference", "out-of-bounds", "*out = (int*)((char*)out + n + 2) - out;"},
    {"AddressBits", "order-dependent", "int x; *out = (size_t)&x >> 4;"},
    {"Clock", "order-dependent", "for (int i = 0; i < n; ++i) out[1] += i; *out = clock64();"},
    {"ActiveMask", "agrees", "*out = __activemask();"},
    {"FoldedSine", "rounding", "*out = " + sinesDiffer + ";"},
    {"SignOfZero", "rounding",
     "*out = 1 / fminf(-0.f, 0.f) > 0; out[1] = 1 / fminf(0.f, -0.f) > 0;"},
    {"BitsOfNan", "rounding", "*out = __float_as_int(0.f / 0.f);"},
    {"Padding", "agrees", "Item i; memset(&i, 1, sizeof i); *(Item*)out = i;",
     "struct Item { char tag; int count; };"},
    {"SecondSharedNameBehindACopy", "aliasing",
     "a[0] = 1; b[0] = 0; int x; memcpy(&x, (char*)a, 4); *out = x;",
     "extern __shared__ int a[], b[];"},
    {"PureByNvidiasName", "assumption", "next(out);",
     "__device__ __noinline__ __nv_pure__ int next(int* p) { return ++*p; }"},
    {"StepToNull", "out-of-bounds", "*out = (char*)(size_t)n - 4 == nullptr;"},
    {"AsmOperandsShareARegister", "blind spot",
     R"(int a = n; asm("add.u32 %0, %0, 1; add.u32 %0, %0, %1;" : "+r"(a) : "r"(n)); *out = a;)"},
    {"AsmOutputFeedsItsInput", "blind spot", R"(int x = n;
      _Pragma("unroll 1") for (int i = 0; i < n; ++i) {
        int r; asm("mul.lo.s32 %0, %1, 3; add.s32 %0, %0, %1;" : "=r"(r) : "r"(x)); x = r; }
      *out = x;)"},
    {"AsmLoadsAheadOfItsGuard", "add volatile", R"(int s = 0;
      for (int i = 0; i < n; ++i) { if (out[i] > 9) s += load(out + 100000); s += i; }
      *out = s;)",
     R"(__device__ int load(const int* p) {
        int v; asm("ld.global.nc.s32 %0, [%1];" : "=r"(v) : "l"(p)); return v; })"},
    {"OverflowWithoutChecks", "blind spot", "*out = grows(n / 4 * 0x7fffffff);",
     "__device__ __attribute__((nodebug)) int grows(int n) { return n + 1 > n; }"},
    {"TypesThatAreNotToldApart", "agrees", "*out = last((long*)out + 1, (long long*)out + n / 4);",
     "__device__ __noinline__ int last(long* a, long long* b) { *a = 1; *b = 2; return *a; }"},
    {"TrapAfterRounding", markedDecision, "*out = 1; if " + sinesDiffer + " __trap();"},
    {"HangAfterRounding", markedDecision, "while " + sinesDiffer + " atomicAdd(out, 0);"},
    {"AddressAfterRounding", markedDecision, "out[" + sinesDiffer + " << 20] = 1;"},
};

class LegalDifference : public testing::TestWithParam<Difference> {};

TEST_P(LegalDifference, IsNoMiscompile) {
  const Difference& difference = GetParam();
  const Playground playground;
  playground.addCase("case",
                     fmt::format("{}\n__global__ void k(int* out, int n) {{ {} }}\n",
                                 difference.declarations, difference.body),
                     "[launch]\ngrid = 1\nblock = 1\nshared_bytes = 4\n"
                     "[compile]\ncompiler = \"nvrtc\"\n[args]\nout = { count = 8 }\nn = 4\n");
  const LoadedCase loaded = loadOnEmulator(playground / "case");
  const Assessment assessment = assess(loaded.context, loaded.kernelCase);
  SCOPED_TRACE(explain(assessment, loaded.kernelCase, Lines::Users));

  EXPECT_NE(assessment.verdict, Verdict::Miscompile);
  std::string defence(nameOf(assessment.verdict));
  if (assessment.verdict == Verdict::Undefined)
    defence = nameOf(assessment.findings().at(0).kind);
  else if (assessment.verdict == Verdict::Unsupported)
    defence = assessment.reason;
  EXPECT_THAT(defence, testing::HasSubstr(difference.defence));
}

INSTANTIATE_TEST_SUITE_P(Each, LegalDifference, testing::ValuesIn(differences),
                         [](const auto& info) { return info.param.name; });

} // namespace
} // namespace cureduce
