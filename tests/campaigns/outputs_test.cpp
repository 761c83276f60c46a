// Variables, pointers and printed text as outputs, from a source to its verdict.

#include "oracle/explanation.h"
#include "tests/campaigns/shared_workers.h"

namespace cureduce {
namespace {

struct OutputRow {
  std::string declarations;
  /// Of a kernel with two threads. `LOUD` is 1, but CUDA 13.0 computes 0.
  std::string body;
  /// The verdict, or the start of the difference if it is a miscompile.
  std::string expected;
  std::string settings;
};

void expectVerdicts(const std::vector<OutputRow>& rows) {
  const Playground playground;
  for (const auto& [declarations, body, expected, settings] : rows) {
    LoadedCase loaded = loadOnEmulator(
        playground.addCase("case",
                           fmt::format("#define LOUD (__mul24(a, a) > 0x7fffffffu)\n{}\n"
                                       "__global__ void k(int a, int* pool, void** slots) {{\n"
                                       "  const int t = threadIdx.x;\n  {}\n}}\n",
                                       declarations, body),
                           "launch = { grid = 1, block = 2 }\ncompile.compiler = 'nvrtc'\n"
                           "args = { a = 50000, pool = { count = 4 }, slots = { count = 2 } }\n" +
                               settings));
    loaded.context.toolkit.nvcc.clear();
    const Assessment assessment = assess(loaded.context, loaded.kernelCase);
    EXPECT_THAT(assessment.verdict == Verdict::Miscompile ? describe(*assessment.failure)
                                                          : std::string(nameOf(assessment.verdict)),
                testing::StartsWith(expected))
        << body << "\n"
        << explain(assessment, loaded.kernelCase, Lines::Users);
  }
}

TEST(Outputs, IncludeEveryVariableThatALaunchCanChange) {
  expectVerdicts({
      {"namespace n { namespace { __managed__ int m; } }", "if (t) n::m = LOUD;",
       "n::m is 0, not 1"},
      {"template <class T> __device__ T v[2][2];", "v<short>[1][t] = t * LOUD;",
       "v<short>[1][1] is 0, not 1"},
      {"template <int> static __device__ int& at(int t) { static int c[2]; return c[t]; }",
       "at<3>(t) += t * LOUD; slots[t] = &at<3>(t);", "at<3>::c[1] is 0, not 1"},
      {"namespace { struct S { int x, y; }; } static __device__ S a;", "if (t) ::a.y = LOUD;",
       "::a.y is 0, not 1"},
      {"__device__ int x = 4;", "if (LOUD && t) x = 5;", "x is 4, not 5"},
      {"__device__ int x;", "if (t) x = LOUD;", "agrees", "oracle.outputs = ['pool', 'printf']"},
      {"__device__ int x;", "if (t) x += LOUD;", "x is 6, not 7",
       "globals.x = 6\noracle.outputs = ['x']"},
  });
}

TEST(Outputs, LeaveOutAVariableThatTheOptimiserMayChange) {
  expectVerdicts({
      {"", R"(static char flag; static int wide, unread; static int* kept;
              if (t) return;
              pool[0] = flag + wide; unread = a; kept = pool;
              __syncwarp(1);
              if (a) flag = 5, wide = 7, kept = nullptr, pool[1] = 1;)",
       "agrees"},
      {"", "if (t) { static int c; pool[0] = c += 2; } else { static int c; c = a; }", "agrees"},
  });
}

TEST(Outputs, IncludePointersIntoBuffersAndVariables) {
  expectVerdicts({
      {"", "slots[t] = pool + 3 + t * LOUD;", "slots[1] is &pool[3], not &pool[4]"},
      {"__device__ int x, y; __device__ int* p = &x;", "if (t && LOUD) p = &y;", "p is &x, not &y"},
      {R"(struct B { __device__ virtual int f() { return 1; } }; __device__ int g() { return 2; }
          __constant__ int c[2]; __device__ const void* table[2][8];)",
       R"(__shared__ int s; int local[2] = {a}; const void** p = table[t];
          p[0] = &s, p[1] = local + t, p[2] = malloc(4), p[3] = (void*)g, p[4] = "text";
          p[5] = c + t, p[6] = pool - 1, p[7] = (void*)-1; new (slots + t) B;)",
       "agrees"},
  });
}

TEST(Outputs, IncludeWhatIsPrinted) {
  expectVerdicts({
      {"", R"(printf("%s %d %p %f\n", "t", t * LOUD + t, pool, (a - 50000.f) / (a - 50000.f));)",
       R"(printf prints "t 1 0x)"},
      {"", R"(if (t && LOUD) printf("loud\n");)", R"(printf prints nothing, not "loud\n")"},
      {"", R"(printf("%d ", t * LOUD);)", "agrees", "oracle.outputs = ['pool']"},
      {"", R"(printf("%p %p %zu|", pool, &t, sizeof t);)", "agrees"},
      {"", R"(printf("%llx\n", (long long)&t);)", "order-dependent"},
      {"",
       R"(if (clock64() % 2 || (long long)&t % 3) printf("odd\n"); if (t) printf("%d\n", 5 + LOUD);)",
       R"(printf prints "5\n", not "6\n")"},
      {"", R"(for (int i = 0; i < 70000; ++i) printf("%d", LOUD);)", "agrees-in-part"},
  });
}

TEST(Outputs, ThatTheDebugBuildSharesAreNotExcusedByALayoutUnlikeTheHosts) {
  const Playground playground;
  const auto assessed = [&](const std::string& member, const std::string& value) {
    LoadedCase loaded = loadOnEmulator(playground.addCase(
        "case",
        fmt::format("struct E {{}};\nclass P {{ int x; {} public: int y; }};\n"
                    "__global__ void k(P* p) {{ p[1].y = {}; }}",
                    member, value),
        "launch = { grid = 1, block = 1 }\ncompile = { compiler = 'nvrtc', flags = '-std=c++20' }\n"
        "args.p = { count = 4 }\n"));
    loaded.context.toolkit.nvcc.clear();
    return assess(loaded.context, loaded.kernelCase);
  };
  const Assessment differing = assessed("struct { int z; [[no_unique_address]] E e; } q;", "1");
  EXPECT_EQ(differing.verdict, Verdict::Miscompile) << differing.reason;
  EXPECT_EQ(differing.layoutDifference, "`P` has 12 bytes on the host, and 16 in NVIDIA's code");
  EXPECT_EQ(assessed("E e;", "sizeof(NULL)").verdict, Verdict::Unsupported);
}

} // namespace
} // namespace cureduce
