#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

using enum FindingKind;

TEST(UnsetScalars, AreFoundWhateverBecomesOfTheValue) {
  expectFinding(Uninitialized, "`x` is read before", "int x; if (n) x = 1; *out = x * 0;");
  expectFinding(Uninitialized, "`f`", "float f; float g = f;");
  expectFinding(Uninitialized, "`p`", "int* p; int* q = p;");
  expectFinding(Uninitialized, "`x`", "int x = x;");
  expectAccepted("int x; if (n) x = 1; if (n) *out = x;");
}

TEST(Locals, MayBeBuiltInPlaceByACallee) {
  const ReferenceRun run = runOnReference(R"(
    struct Box { int v = 7; Box() = default; __device__ Box(const Box& other) : v(other.v) {} };
    __device__ Box make() { Box box; return box; }
    __global__ void k(int* out) { *out = make().v; })");
  EXPECT_EQ(run.outcome.execution.end, End::Finished);
  EXPECT_EQ(run.word(0), 7);
}

TEST(UnsetScalars, PointToTheirDeclaration) {
  const auto findings = runOnReference("\nint x;\n*out = x & 0;").outcome.findings;
  ASSERT_EQ(findings.size(), 1);
  ASSERT_EQ(findings[0].related.size(), 1);
  EXPECT_EQ(findings[0].related[0].location, (Location{2, 5}));
}

TEST(UnsetScalars, LoseTheirValueInEachTurnOfALoop) {
  expectFinding(Uninitialized, "`x`",
                "for (int i = 0; i < 2; ++i) { int x; if (!i) x = 1; *out = x; }");
}

TEST(UnsetScalars, MayBeSetThroughAPointer) {
  expectAccepted("int x; int* p = &x; *p = 1; *out = x;");
  expectAccepted("float s, c; sincosf(n, &s, &c); *out = s < c;");
}

TEST(UnsetScalars, MayEnterAShuffleThatDoesNotReadThem) {
  const ReferenceRun run = runOnReference(R"(
    __device__ int fromLeader(int v) { return __shfl_sync(~0u, v, 0); }
    __global__ void k(int* out) {
      short x;
      if (threadIdx.x == 0) x = 5;
      out[threadIdx.x] = fromLeader(x);
    })",
                                          {.threads = 32});
  EXPECT_EQ(textOf(run.outcome.findings), "");
  EXPECT_EQ(run.word(31), 5);
  EXPECT_THAT(run.warnings, testing::Contains("unset-shuffle"));
}

TEST(UnsetScalars, AreFoundWhereAShuffleReadsThem) {
  expectFinding(Uninitialized, "",
                "int x; if (threadIdx.x) x = 5; out[threadIdx.x] = __shfl_sync(~0u, x, 0);",
                {.threads = 32});
}

TEST(Bounds, OfArraysAndMembersAreExact) {
  expectFinding(OutOfBounds, "index 4 is outside the `int[4]` in `a`",
                "int a[4] = {}; *out = a[n];", {4});
  expectFinding(OutOfBounds, "index -1", "struct { int x, a[2]; } s = {}; *out = s.a[n];", {-1});
  expectFinding(OutOfBounds, "index 3", "__shared__ int m[2][3]; m[0][n] = 1;", {3});
  expectAccepted("int a[4] = {}; *out = &a[n] - a;", {4});
}

TEST(Bounds, FollowPointers) {
  expectFinding(OutOfBounds, "`a`", "int a[4] = {}, b[400] = {}; int* p = a; *out = p[n] + b[n];",
                {100});
  expectFinding(OutOfBounds, "`x`", "int x = 0, y = 0; *out = (&x)[1] + y;");
  expectFinding(OutOfBounds, "`s`", R"(
    struct S { int a, b; };
    __device__ int at(S s, int i) { return (&s.a)[i]; } // fault
    __global__ void k(int* out) { *out = at({1, 2}, 2); })");
}

TEST(Bounds, OfAMemberFollowAPointer) {
  const std::string source = "struct { int a[2], b[2]; } s = {}; const int* p = s.a;";
  expectFinding(OutOfBounds, "offset 8 is outside the 8 bytes", source + "*out = p[n];", {2});
  expectAccepted(source + "*out = p[n];", {1});
  expectFinding(OutOfBounds, "offset 8", source + "while (n--) *out += *p++;", {3});
  expectAccepted(source + "while (n--) *out += *p++;", {2});
}

TEST(Bounds, OfAMemberHoldInACallee) {
  for (const std::string storage : {"", "__shared__ "})
    for (const std::string member : {"a", "b"}) {
      const std::string source = R"(
        struct S { char a[4], b[4], c[4]; };
        __device__ void put(char* __restrict__ p) { *p = 1; } // fault
        __device__ void fill(char* p, int n) { while (n--) put(p++); }
        __global__ void k(int* out, int n) { )" +
                                 storage + "S s; fill(s." + member + ", n); }";
      expectFinding(OutOfBounds, "offset 4 is outside the 4 bytes", source, {5});
      expectAccepted(source, {4});
    }
}

TEST(Bounds, OfAMemberHoldForWhatACalleeGives) {
  const std::string source = R"(
    struct Vector { float v[3]; __device__ float& operator[](int i) { return v[i]; } };
    __global__ void k(int* out, int n) { struct { Vector from, to; } ray; ray.from[n] = 1; } // fault)";
  expectFinding(OutOfBounds, "offset 12", source, {3});
  expectAccepted(source, {2});
}

TEST(Bounds, OfAMemberDoNotHoldForAPointerToItsStruct) {
  const std::string shared = R"(
    struct S { int a[2], b; };
    __shared__ S s;
    __device__ void set(S* p) { p->b = 1; }
    __device__ void clear(int* p) { for (int i = 0; i < 3; ++i) p[i] = 0; })";
  expectAccepted(shared + "__global__ void k(int* out) { set(&s); }");
  expectAccepted(shared + "__global__ void k(int* out) { clear((int*)&s); S t; clear((int*)&t); }");
}

TEST(Bounds, OfAMemberDoNotHoldOnTheWayBackToItsStruct) {
  for (const std::string element : {"int", "int2", "char"}) {
    const std::string source = "using T = " + element + R"(;
      struct S { int key; T a[2]; int value; };
      __device__ S* owner(T* a) { return (S*)((char*)a - __builtin_offsetof(S, a)); }
      __global__ void k(int* out) { S s{3, {}, 4}; *out = owner(s.a)->key + owner(s.a)->value; })";
    expectAccepted(source);
    EXPECT_EQ(runOnReference(source).word(0), 7);
  }
}

TEST(Bounds, OfALibrarysArrayHoldWithinAStruct) {
  const std::string source = R"(
    #include <cuda/std/array>
    __global__ void k(int* out, int n) { struct { cuda::std::array<int, 2> a; int b; } s; s.a[n] = 1; } // fault)";
  expectFinding(OutOfBounds, "offset 8", source, {2});
  expectAccepted(source, {1});
}

TEST(References, MayNotBeNull) {
  const std::string source = R"(
    struct Node { __device__ int one() { return 1; } };
    __global__ void k(int* out, int n) { *out = (n ? (Node*)out : nullptr)->one(); } // fault)";
  expectFinding(OutOfBounds, "null pointer", source, {0});
  expectAccepted(source, {1});
}

TEST(GridConstants, AreSharedByAllThreadsAndMayNotBeWritten) {
  const std::string head =
      "struct P { int n; }; __global__ void k(int* out, const __grid_constant__ P p) {";
  const Setting setting{.threads = 64, .arguments = {{"p", {Fields{{{"n", {Integer{3}}}}}}}}};
  expectAccepted(
      head + "__shared__ const P* q; if (!threadIdx.x) q = &p; __syncthreads(); *out = q->n; }",
      setting);
  expectFinding(ConstWrite, "`p`", head + "const_cast<int&>(p.n) = 1; }", setting);
}

TEST(Bounds, HoldForPrintedStrings) {
  expectFinding(OutOfBounds, "prints a string", R"(char s[2] = {'a', 'b'}; printf("%s", s);)");
  expectAccepted(R"(char s[2] = {'a', 'b'}; printf("%.2s %s", s, "c");)");
}

TEST(Bounds, HoldPointerArithmeticThatCouldWrap) {
  expectFinding(OutOfBounds, "out of any object", "*out = out + (1LL << n) == out;", {62});
  expectFinding(OutOfBounds, "lie 2 bytes apart", "*out = (int*)((char*)out + n) - out;", {2});
  expectAccepted("int* before = out - (long long)n; before[n] = before + n - out;", {100});
}

TEST(Bounds, AreCheckedForLoadsThatNothingUses) {
  expectFinding(OutOfBounds, "", "int unused = out[n];", {64});
  expectFinding(OutOfBounds, "", "*out = out[3000] * 0;");
}

TEST(Lifetimes, EndWithTheirBlock) {
  expectFinding(OutOfBounds, "`a`", "int* p; { int a[2] = {}; p = a; } *out = p[1];");
  expectFinding(OutOfBounds, "`x`", "int* p; { int x = 1; p = &x; } *out = *p;");
  expectFinding(OutOfBounds, "",
                "const int& r = [](const int& v) -> const int& { return v; }(n + 1); *out = r;");
  expectAccepted("for (int i = 0; i < 3; ++i) { int x = i; int* p = &x; *out += *p; }");
}

TEST(Locals, MayBeSharedOnlyWithTheirOwnThread) {
  const std::string source = R"(
    __shared__ int* all[2]; int x = 1; all[threadIdx.x] = &x; __syncthreads();
    out[threadIdx.x] = *all[threadIdx.x ^ n]; // fault)";
  expectFinding(OutOfBounds, "local to another thread", source, {.n = 1, .threads = 2});
  expectAccepted(source, {.n = 0, .threads = 2});
}

TEST(Returns, MustGiveAValue) {
  expectFinding(MissingReturn, "`sign` ends", R"(
    __device__ int sign(int v) {
      if (v) return 1;
    } // fault
    __global__ void k(int* out, int n) { sign(n); })");
}

TEST(ConstVariables, MustNotBeWritten) {
  expectFinding(ConstWrite, "", "char* text = (char*)\"ab\"; text[n] = 1;");
  expectFinding(ConstWrite, "", "const int c = 1; *(int*)&c = 2; *out = c;");
  expectFinding(ConstWrite, "", "const int a[2] = {n, n}; const_cast<int*>(a)[1] = 2;");
  expectFinding(
      ConstWrite, "",
      "__device__ const int g[2] = {1, 2}; __global__ void k(int n) { ((int*)g)[n] = 2; }");
  expectFinding(ConstWrite, "",
                "__constant__ int g[2]; __global__ void k(int n) { int* p = g; p[n] = 2; }");
}

TEST(ConstVariables, MayBeInitialisedAgainAndReadThroughCasts) {
  expectAccepted("for (int i = 0; i < 3; ++i) { const int a[2] = {i, n}; *out += *(char*)a; }");
  expectAccepted("int x = 1; const int& r = x; const_cast<int&>(r) = 2; *out = x;");
}

TEST(Bounds, OfAMemberHoldThroughMemoryAndChoices) {
  for (const std::string way :
       {"struct { int* p; } v{s.a}, w = v; w.p[n] = 1;", "int* p = s.a; [&] { p[n] = 1; }();",
        "int* p = n > 9 ? out : s.a; p[n] = 1;"}) {
    const std::string body = "struct { int a[2], b; } s;" + way;
    expectFinding(OutOfBounds, "offset 8 is outside the 8 bytes", body, {2});
    expectAccepted(body, {1});
  }
  expectAccepted("struct { int a[2], b; } s; int* all[1] = {s.a}; all[0] = &s.b; *all[0] = 1;");
}

TEST(GridConstants, StaySharedBesideACastAndAreNotWrittenThroughCalls) {
  const std::string head =
      "struct P { int n; }; __device__ void set(const int* p) { *(int*)p = 1; }"
      "__global__ void k(int* out, const __grid_constant__ P p) {";
  const Setting setting{.threads = 64, .arguments = {{"p", {Fields{{{"n", {Integer{3}}}}}}}}};
  expectAccepted(head + "__shared__ const P* q; if (!threadIdx.x) q = &p; __syncthreads();"
                        "set(out + q->n); }",
                 setting);
  expectFinding(ConstWrite, "`p`", head + "set(&p.n); }", setting);
}

} // namespace
} // namespace cureduce
