#include "tests/transforms/harness.h"

#include <gtest/gtest.h>

namespace cureduce::transforms::test {
namespace {

TEST(DropTemplateParameter, MakesAFunctionPlain) {
  expectResults("drop-template-parameter",
                "template <class T> __device__ T f(T x) { return x; }" +
                    inKernel("*out = f<int>(a);"),
                {"__device__ int f(int x) { return x; }" + inKernel("*out = f(a);")});
}

TEST(DropTemplateParameter, TriesEachArgumentWhereSpecializationsDiffer) {
  expectResults("drop-template-parameter",
                "template <int N> __device__ int f() { return 1 - N; }" +
                    inKernel("*out = f<2>() + f<-3>();"),
                {"__device__ int f() { return 1 - 2; }" + inKernel("*out = f() + f();"),
                 "__device__ int f() { return 1 - -3; }" + inKernel("*out = f() + f();")});
}

TEST(DropTemplateParameter, LeavesOneThatIsConstInSomeUses) {
  expectResults("drop-template-parameter",
                "template <class T> struct View { T* p; };" +
                    inKernel("View<int> to{out}; View<const int> from{out}; *to.p = *from.p;"),
                {});
}

TEST(DropTemplateParameter, LeavesOneThatAPartialSpecializationDeduces) {
  expectResults("drop-template-parameter",
                "template <class T> struct Pair { T x; }; template <class T> struct Size;"
                "template <class T> struct Size<Pair<T>> { enum { value = 2 }; };" +
                    inKernel("*out = Size<Pair<int>>::value;"),
                {});
}

TEST(DropTemplateParameter, KeepsOnlyTheChosenBranch) {
  expectResults("drop-template-parameter",
                "template <class T> __device__ int f(T x) { if constexpr (sizeof(T) > 4) return "
                "x.y; else return x; }" +
                    inKernel("*out = f(a);"),
                {"__device__ int f(int x) { return x; }" + inKernel("*out = f(a);")});
}

TEST(DropTemplateParameter, ReachesMembersDefinedOutsideTheClass) {
  expectResults("drop-template-parameter",
                "template <int N> struct S { __device__ int f(); };"
                "template <int M> __device__ int S<M>::f() { return M; }" +
                    inKernel("*out = S<4>().f();"),
                {"struct S { __device__ int f(); }; __device__ int S::f() { return 4; }" +
                 inKernel("*out = S().f();")});
}

TEST(DropTemplateParameter, HandlesAliasesAndVariables) {
  expectResults("drop-template-parameter",
                "template <class T> using P = T*; template <int N> constexpr int twice = 2 * N;" +
                    inKernel("P<int> p = out; *p = twice<3>;"),
                {"using P = int*; template <int N> constexpr int twice = 2 * N;" +
                     inKernel("P p = out; *p = twice<3>;"),
                 "template <class T> using P = T*; constexpr int twice = 2 * 3;" +
                     inKernel("P<int> p = out; *p = twice;")});
}

TEST(DropTemplateParameter, TakesTheTemplateKeywordAlong) {
  Example example("struct S { template <int N> __device__ static void f() {} }; template <class T> "
                  "__global__ void k() { T::template f<1>(); }");
  example.kernelCase.kernel = "k<S>";
  expectResult("drop-template-parameter", example,
               "struct S { __device__ static void f() {} }; template <class T> __global__ void k() "
               "{ T::f(); }");
}

TEST(DropTemplateParameter, RenamesTheKernel) {
  Example example("template <class T, int N> __global__ void k(T* out) { *out = N; }");
  example.kernelCase.kernel = "k<short, 3>";
  const std::vector<Case> cases = casesAfter("drop-template-parameter", example);
  ASSERT_EQ(cases.size(), 2);
  EXPECT_EQ(cases[0].kernel, "k<3>");
  EXPECT_EQ(cases[1].kernel, "k<short>");
  EXPECT_EQ(casesAfter("drop-template-parameter",
                       [&] {
                         example.kernelCase = cases[0];
                         return example;
                       }())
                .at(0)
                .kernel,
            "k");
}

TEST(DropTemplateParameter, LeavesATypeThatHasNoName) {
  expectResults("drop-template-parameter",
                "template <class F> __device__ int f(F g) { return g(); }" +
                    inKernel("*out = f([] { return 1; });"),
                {});
}

TEST(InstantiateTemplate, ChoosesAmongSpecializations) {
  expectResults("instantiate-template",
                "template <class T> struct S { T x; }; template <class T> struct S<T*> { T y; };"
                "template <> struct S<char> { long z; };" +
                    inKernel("S<int> s; S<short*> t; S<char> u;"),
                {"struct S { int x; }; struct S1 { short y; }; struct S2 { long z; };" +
                 inKernel("S s; S1 t; S2 u;")});
}

TEST(InstantiateTemplate, CopiesAFunctionThatCallsAnotherOfItsSpecializations) {
  expectResults("instantiate-template",
                "template <int N> __device__ int f(int x) { if constexpr (N) return f<0>(x); else "
                "return x; }" +
                    inKernel("*out = f<1>(a);"),
                {"__device__ int f(int x) { return x; } __device__ int f1(int x) { return f(x); }" +
                 inKernel("*out = f1(a);")});
}

TEST(InstantiateTemplate, WaitsWhileAUseDependsOnAnotherTemplate) {
  Example example(
      "template <int N> struct S { int x[N]; }; template <int N> __global__ void k() { S<N> s; }");
  example.kernelCase.kernel = "k<2>";
  expectResults("instantiate-template", example, {});
}

} // namespace
} // namespace cureduce::transforms::test
