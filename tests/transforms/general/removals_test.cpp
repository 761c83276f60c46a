#include "tests/transforms/harness.h"

namespace cureduce::transforms::test {
namespace {

TEST(RemoveUnused, TakesWhatOnlyUnusedCodeNeededInOneEdit) {
  expectResults("remove-unused", R"(
      typedef int T;
      struct S { T x; };
      __device__ int f(S s);
      template <class U> __device__ U g(U u) { return f(S{u}); }
      __device__ int f(S s) { return s.x; }
      __constant__ int table[2] = {1, 2};
      __global__ void k(int* out, int a, int b) { int x = g(a), y = b, z = x; *out = y; })",
                {"__global__ void k(int* out, int b) { int y = b; *out = y; }"});
}

TEST(RemoveUnused, TakesLocalsThatAreOnlyStoredTo) {
  expectBodies("remove-unused", "int s = 0, t[2]; s = s * 3 + a; if (a) t[0] = s; *out = b;",
               {"if (a); *out = b;"});
}

TEST(RemoveUnused, KeepsStoresThroughPointersAndEffects) {
  expectBodies("remove-unused", "int* p = out; *p = a; int old = atomicAdd(out, b);", {});
}

TEST(RemoveUnused, KeepsWhatOnlyAnInstantiationOrTheCaseNames) {
  Example example = R"(
      struct S { __device__ int get() { return 1; } };
      template <class T> __global__ void k(int* out) { *out = T().get(); })";
  example.kernelCase.kernel = "k<S>";
  expectResults("remove-unused", example, {});
}

TEST(RemoveStatement, LeavesWhatItsPlaceNeeds) {
  expectBodies("remove-statement", "if (a) *out = 1; else *out = 2;",
               {"", "if (a); else *out = 2;", "if (a) *out = 1;"});
  expectBodies("remove-statement", "do { a++; } while (a < b); int t[] = {1};",
               {"int t[] = {1};", "do {} while (a < b); int t[] = {1};"});
}

TEST(RemoveStatement, TakesALoopsPragmaAlong) {
  expectBodies("remove-statement", "\n#pragma unroll 2\nfor (;;) a++;", {""});
}

TEST(RemoveStatement, KeepsALabelThatIsJumpedTo) {
  expectBodies("remove-statement", "goto end; end: a++;", {"end: a++;", "goto end; end:;"});
}

TEST(RemoveStatement, KeepsTheLastReturnAndTheCulprit) {
  Example example = "__device__ int f() { return 1; } __global__ void k(int* p) { *p = f(); }";
  example.observations.trace.wrongWrites = {{.offset = example.rangeOf("*p = f()").begin}};
  expectResults("remove-statement", example, {});
}

TEST(RemoveDeclaration, TakesStoresAlongAndMakesReadsZero) {
  expectBodies("remove-declaration", "int x = a; x += 2; *out = x * b;", {"*out = 0 * b;"});
  expectBodies("remove-declaration", "float t[4]; t[a] = 1; *out = t[b];", {"*out = 0.0f;"});
}

TEST(RemoveDeclaration, TakesOneOfSeveralDeclarators) {
  expectBodies("remove-declaration", "int x = 1, *p, y = 2;",
               {"int *p, y = 2;", "int x = 1, y = 2;", "int x = 1, *p;"});
}

TEST(RemoveDeclaration, TakesAMemberWithItsInitializers) {
  expectResult("remove-declaration",
               "struct S { int x, y : 3; };" + inKernel("S s = {a, b}; s.x = 1; *out = s.x + s.y;"),
               "struct S { int y : 3; };" + inKernel("S s = {b}; *out = 0 + s.y;"));
}

TEST(RemoveDeclaration, TakesAMemberOutOfAConstructor) {
  const std::string kernel = inKernel("*out = S().x;");
  expectResult("remove-declaration",
               "struct S { int x, y; __device__ S() : x(1), y(2) {} };" + kernel,
               "struct S { int x; __device__ S() : x(1) {} };" + kernel);
  expectResult("remove-declaration", "struct S { int x, y; __device__ S() : y(2) {} };" + kernel,
               "struct S { int x; __device__ S() {} };" + kernel);
}

TEST(RemoveDeclaration, TakesAFunctionWithItsCalls) {
  expectResults("remove-declaration",
                "__device__ int f(int x) { return x; }" + inKernel("f(a); *out = f(f(b));"),
                {inKernel("*out = 0;")});
}

TEST(RemoveDeclaration, KeepsAMethodThatIsOverridden) {
  const std::string base = "struct A { virtual __device__ void f() {} };";
  expectResults("remove-declaration",
                base + "struct B : A { __device__ void f() override {} };" + inKernel(""),
                {base + inKernel(""), base + "struct B : A {};" + inKernel("")});
}

TEST(RemoveDeclaration, KeepsWhatHasItsAddressTaken) {
  expectBodies("remove-declaration", "int x; atomicAdd(&x, 1);", {});
}

TEST(RemoveParameter, TakesTheArgumentOutOfEachCall) {
  expectResult("remove-parameter",
               "__device__ int f(int, int); __device__ int f(int x, int y) { return x + y; }" +
                   inKernel("*out = f(a, f(1, b));"),
               "__device__ int f(int); __device__ int f(int y) { return 0 + y; }" +
                   inKernel("*out = f(f(b));"));
}

TEST(RemoveParameter, KeepsTheCaseInStep) {
  Example example = "__global__ void k(int* p, int* q) { *p = 1; *q = 2; }";
  example.kernelCase.arguments = {{"p", {Elements{.count = 1}}}, {"q", {Elements{.count = 1}}}};
  example.kernelCase.oracle.outputs = {"p", "q"};
  const Case result = casesAfter("remove-parameter", example).at(0);
  EXPECT_EQ(normalized(result.source.text), normalized("__global__ void k(int* q) { *q = 2; }"));
  EXPECT_FALSE(result.arguments.contains("p"));
  EXPECT_THAT(result.oracle.outputs, testing::ElementsAre("q"));
}

TEST(RemoveParameter, KeepsABufferThatAnotherArgumentPointsInto) {
  Example example = "__global__ void k(int* p, int* q) { atomicAdd(q, 1); }";
  example.kernelCase.arguments = {{"p", {Elements{.count = 2}}}, {"q", {Within{"p", 4}}}};
  expectResults("remove-parameter", example, {});
}

} // namespace
} // namespace cureduce::transforms::test
