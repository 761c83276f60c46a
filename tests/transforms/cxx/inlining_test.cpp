#include "tests/transforms/harness.h"

#include <gtest/gtest.h>

namespace cureduce::transforms::test {
namespace {

struct Inlining {
  std::string function;
  std::string call;
  std::string inlined;
};

void expectInlined(std::string_view transform, const std::vector<Inlining>& table) {
  for (const Inlining& row : table)
    expectResults(transform, row.function + inKernel(row.call), {inKernel(row.inlined)});
}

TEST(InlineFunction, PutsAnExpressionInThePlaceOfEachCall) {
  expectInlined(
      "inline-function",
      {
          {"__device__ int f(int x, int y) { return x * y; }", "*out = f(a + 1, b) * 2;",
           "*out = (a + 1) * b * 2;"},
          {"__device__ int f(int x) { return -x; }", "*out = f(f(a));", "*out = -(-a);"},
          {"__device__ int f(int x) { return x * 3 + 1; }", "*out = f((f(a)));",
           "*out = (a * 3 + 1) * 3 + 1;"},
          {"__device__ int f(int x) { return x; }", "*out = 2 * f(a + b);", "*out = 2 * (a + b);"},
          {"__device__ int f(int x = 7) { return x; }", "*out = f();", "*out = 7;"},
          {"template <int N, class T> __device__ T f(T x) { return x << N; }",
           "*out = f<1>(a) | f<2>(b);", "*out = a << 1 | b << 2;"},
      });
}

TEST(InlineFunction, KeepsTheConversionsOfArgumentsAndResults) {
  expectInlined("inline-function", {{"__device__ char f(short x) { return x + 1; }", "*out = f(a);",
                                     "*out = (char)((short)a + 1);"}});
}

TEST(InlineFunction, PutsStatementsBeforeTheCall) {
  expectInlined("inline-function",
                {
                    {"__device__ int f(int x) { int b = x * x; return b + 1; }", "*out = f(a);",
                     "int b1 = a * a; *out = b1 + 1;"},
                    {"__device__ int f(int x) { x++; return x; }", "if (b) *out = f(a);",
                     "if (b) { int x = a; x++; *out = x; }"},
                    {"__device__ void f(int& x) { x += 2; }", "f(out[1]);", "out[1] += 2;"},
                    {"__device__ int f(int x) { return x * x; }", "*out = f(a++);",
                     "int x = a++; *out = x * x;"},
                });
}

TEST(InlineFunction, JumpsInThePlaceOfAnEarlyReturn) {
  expectInlined("inline-function-growing",
                {{"__device__ int f(int x) { while (x) return 1; return 2; }", "*out = f(a);",
                  "int result; { while (a) { result = 1; goto done; } { result = 2; goto done; } } "
                  "done:; *out = result;"}});
}

TEST(InlineFunction, NamesMembersThroughTheObject) {
  expectResults("inline-function",
                "struct S { int x; static const int n = 2; __device__ int operator+(int y) const { "
                "return x + this->x * n + y; } };" +
                    inKernel("S s{a}; *out = s + b;"),
                {"struct S { int x; static const int n = 2; };" +
                 inKernel("S s{a}; *out = s.x + s.x * S::n + b;")});
}

TEST(InlineFunction, RemovesALambdaWithItsCalls) {
  expectBodies("inline-function", "auto f = [&](int x) { return x + b; }; *out = f(a) * f(1);",
               {"*out = (a + b) * (1 + b);"});
}

TEST(InlineFunction, NamesAnArgumentThatALambdaCannotCapture) {
  expectResult("inline-function",
               "__device__ int f(int& x) { return [&x] { return x; }(); }" +
                   inKernel("__shared__ int s; *out = f(s);"),
               inKernel("__shared__ int s; int& x = s; *out = [&x] { return x; }();"));
}

TEST(InlineFunction, LeavesRecursionAndPrivateMembers) {
  expectResults("inline-function",
                "__device__ int f(int x) { return x ? f(x - 1) : 0; }" + inKernel("*out = f(a);"),
                {});
  expectResults("inline-function",
                "class S { int x; public: __device__ int f() { return x; } };" +
                    inKernel("*out = S().f();"),
                {});
}

TEST(InlineConstructors, MakesAnAggregate) {
  expectResults("inline-constructors",
                "struct S { int x; short y; __device__ S(int v) : x(v), y(v + 1) {} };" +
                    inKernel("S s(a); s = S(b);"),
                {"struct S { int x; short y; };" +
                 inKernel("S s{a, (short)(a + 1)}; s = S{b, (short)(b + 1)};")});
}

TEST(InlineConstructors, RunsTheBodyAfterTheDeclaration) {
  expectResults("inline-constructors",
                "struct S { int x; __device__ S() { x = 1; } };" + inKernel("S s;"),
                {"struct S { int x; };" + inKernel("S s; { s.x = 1; }")});
}

TEST(InlineConstructors, LeavesABodyThatHasNoVariableToRunOn) {
  expectResults("inline-constructors",
                "struct S { int x; __device__ S() { x = 1; } };" + inKernel("*out = S().x;"), {});
}

TEST(InlineConstructors, WaitsWhileArgumentsDependOnATemplate) {
  Example example("struct S { int x; __device__ S(int v) : x(v) {} }; template <class T> "
                  "__global__ void k(T a) { S s(a); }");
  example.kernelCase.kernel = "k<int>";
  expectResults("inline-constructors", example, {});
}

TEST(MergeReturns, MakesOneConditional) {
  const std::string kernel = inKernel("");
  expectResults("merge-returns",
                "__device__ int f(int x) { if (x) return 1; return x + 2; }" + kernel,
                {"__device__ int f(int x) { return x ? 1 : x + 2; }" + kernel});
  expectBodies("merge-returns", "if (a) return; return;", {});
}

TEST(FreeMethod, TakesTheObjectFirst) {
  expectResults(
      "free-method",
      "struct S { int x; __device__ int f(int y) const { return x + y; } };" +
          inKernel("S s{a}; *out = s.f(b);"),
      {"struct S { int x; }; __device__ int f(const S& self, int y) { return self.x + y; }" +
       inKernel("S s{a}; *out = f(s, b);")});
  expectResults(
      "free-method",
      "struct S { __device__ static int f() { return 1; } };" + inKernel("*out = S::f();"), {});
}

TEST(FreeMethod, AvoidsTheNameOfAVariableAndQualifiesStaticMembers) {
  expectResults("free-method",
                "struct S { enum { n }; __device__ int a() { return n; } };" +
                    inKernel("S s; *out = s.a();"),
                {"struct S { enum { n }; }; __device__ int a1(S& self) { return S::n; }" +
                 inKernel("S s; *out = a1(s);")});
}

TEST(PropagateArgument, UsesTheConstantThatAllCallsPass) {
  const std::string function = "__device__ int f(int x, int y) { return x << y; }";
  expectResults("propagate-argument", function + inKernel("*out = f(a, 3) + f(b, 1 + 2);"),
                {"__device__ int f(int x) { return x << 3; }" + inKernel("*out = f(a) + f(b);")});
  expectResults("propagate-argument", function + inKernel("*out = f(a, 3) + f(b, 4);"), {});
}

} // namespace
} // namespace cureduce::transforms::test
