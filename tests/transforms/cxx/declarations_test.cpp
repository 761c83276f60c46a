#include "tests/transforms/harness.h"

#include <gtest/gtest.h>

namespace cureduce::transforms::test {
namespace {

TEST(DissolveNamespace, TakesQualifiersAndUsingDeclarationsAlong) {
  expectResult("dissolve-namespace",
               "namespace n { typedef int T; } namespace n { typedef T U; } using n::T;" +
                   inKernel("using namespace n; n::U u; T t;"),
               "typedef int T; typedef T U;" + inKernel("U u; T t;"));
  expectResults("dissolve-namespace", "namespace m::n { typedef int T; }" + inKernel("m::n::T t;"),
                {"typedef int T;" + inKernel("T t;")});
  expectBodies("dissolve-namespace", "", {});
}

TEST(DissolveNamespace, RenamesTheKernelAndTheGlobals) {
  Example example("namespace n { __device__ int g; __global__ void k() { g++; } }");
  example.kernelCase.kernel = "n::k";
  example.kernelCase.globals["n::g"] = {Integer{5}};
  const Case result = casesAfter("dissolve-namespace", example).at(0);
  EXPECT_EQ(result.kernel, "k");
  EXPECT_EQ(result.globals, (std::map<std::string, Value>{{"g", {Integer{5}}}}));
}

TEST(DissolveNamespace, SpellsOutAnAlias) {
  expectResult("dissolve-namespace",
               "namespace n { typedef int T; } namespace m = n;" + inKernel("m::T t;"),
               "namespace n { typedef int T; }" + inKernel("n::T t;"));
}

TEST(DissolveEnum, LeavesNumbersOfTheUnderlyingType) {
  expectResults("dissolve-enum",
                "enum class E : short { A, B = -2 };" + inKernel("E e = E::B; *out = e == E(a);"),
                {inKernel("short e = -2; *out = e == (short)(a);")});
  expectBodies("dissolve-enum", "", {});
}

TEST(OpenClass, MakesAStructWithNoAccessSpecifiers) {
  expectResults("open-class", "class S { int x; public: int y; };" + inKernel(""),
                {"struct S { int x; int y; };" + inKernel("")});
  expectResults("open-class", "struct S { int x; };" + inKernel(""), {});
}

TEST(MergeBase, CopiesWhatIsNotOverridden) {
  expectResults("merge-base",
                "struct B { int x; __device__ int f() { return 1; } }; struct S : B { __device__ "
                "int f() { return x; } };" +
                    inKernel(""),
                {"struct S { int x; __device__ int f() { return x; } };" + inKernel("")});
  expectResults("merge-base", "struct B { int x; }; class S : public B {};" + inKernel(""), {});
  expectResults("merge-base", "struct B {}; struct S : B {};" + inKernel("S s; B& base = s;"), {});
}

TEST(DropSpecifier, DropsEachThatIsNotNeeded) {
  const std::string kernel = inKernel("");
  expectResults("drop-specifier", "static inline __device__ void f() noexcept(true) {}" + kernel,
                {"inline __device__ void f() noexcept(true) {}" + kernel,
                 "static __device__ void f() noexcept(true) {}" + kernel,
                 "static inline __device__ void f() {}" + kernel});
  expectResults("drop-specifier", "extern \"C\" " + kernel, {kernel});
  expectResults("drop-specifier", "extern \"C\" {" + kernel + "}", {kernel});
  expectBodies("drop-specifier", "static_assert(true, \"\");", {""});
  expectBodies("drop-specifier", "constexpr int n = 2; *out = n;", {"int n = 2; *out = n;"});
  expectBodies("drop-specifier", "constexpr int n = 2; int v[n];", {});
}

TEST(DropReference, CopiesWhatIsOnlyRead) {
  expectBodies("drop-reference", "int& r = a; *out = r;", {"int r = a; *out = r;"});
  expectBodies("drop-reference", "int& r = *out; r = 1;", {});
}

TEST(LowerRangeFor, LoopsOverIndexes) {
  expectBodies("lower-range-for", "int v[3]; for (int& x : v) x = a;",
               {"int v[3]; for (int i = 0; i < 3; ++i) { int& x = v[i]; x = a; }"});
  expectBodies("lower-range-for", "for (;;);", {});
}

TEST(SpellAuto, WritesATypeOfOneWord) {
  expectBodies("spell-auto", "const auto x = a + 1u;", {"const unsigned x = a + 1u;"});
  expectBodies("spell-auto", "auto x = 1ull;", {});
}

TEST(UseAuto, NeedsAnInitializerOfTheSameType) {
  const std::string box = "template <class T> struct Box { T x; };"
                          "struct Wide { __device__ Wide(Box<int>) {} };";
  expectResults("use-auto", box + inKernel("const Box<int> x = Box<int>{a}; Box<int> y = x;"),
                {box + inKernel("const auto x = Box<int>{a}; Box<int> y = x;"),
                 box + inKernel("const Box<int> x = Box<int>{a}; auto y = x;")});
  expectResults("use-auto",
                box + inKernel("Box<int> x = {a}, y = x; Box<int> z = {a}; ::Wide w = x;"), {});
}

TEST(ExpandMacro, WritesTheValue) {
  const std::string header = "#include <math_constants.h>\n";
  expectResults("expand-macro", header + inKernel("*out = CUDART_ONE_F;"),
                {header + inKernel("*out = 1.0f;")});
  expectBodies("expand-macro", "*out = 1;", {});
}

} // namespace
} // namespace cureduce::transforms::test
