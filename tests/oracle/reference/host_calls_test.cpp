#include "tests/frontend/step_zero_support.h"
#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

using testing::HasSubstr;

class HostCalls : public StepZeroTest {
protected:
  /// The findings of a kernel that calls a `__host__ __device__` function with this body.
  std::string findingsOf(const std::string& declarations, const std::string& body,
                         const std::vector<std::string>& flags = {}) const {
    const Case flat = run(fmt::format("{}\n__host__ __device__ int both(int n) {{ {} }}\n"
                                      "__global__ void k(int* out, int n) {{ *out = both(n); }}\n",
                                      declarations, body),
                          "", flags);
    if (!declarations.starts_with("#include"))
      EXPECT_EQ(run(flat.source.text, flat).source.text, flat.source.text);
    return textOf(runOnReference(flat.source.text, {.n = 1, .flags = flags}).outcome.findings);
  }

  static std::string textOf(const std::vector<Finding>& findings) {
    return cureduce::textOf(findings);
  }

  const std::string next = "constexpr int next(int n) { return n + 1; }";
};

TEST_F(HostCalls, AreFoundForEachKindOfCallee) {
  for (const auto& [declarations, body, name] : std::vector<std::array<std::string, 3>>{
           {next, "return next(n);", "next"},
           {"int count; int next(int n) { return n + count; }", "return next(n);", "next"},
           {"template <class T> T next(T n);", "return [&] { return next(n); }();", "next"},
           {"struct S { int v; S(int n) : v{n} { missing(); } };", "return S(n).v;", "S::S"},
           {"struct S { constexpr int operator[](int n) const { return n; } };", "return S()[n];",
            "S::operator[]"}})
    EXPECT_THAT(findingsOf(declarations, body),
                testing::AllOf(testing::StartsWith("host-call"), HasSubstr("`" + name + "`")))
        << body;
}

TEST_F(HostCalls, AreFoundInTheStandardLibraryButForWhatNvccHasBuiltIn) {
  const std::string findings =
      findingsOf("#include <algorithm>\nusing namespace std;",
                 "n = std::abs(std::move(n)) + std::sqrt(float(n)) + std::isnan(1.f * n);\n"
                 "n = clamp(n, 2, 3);\nn = std::min(n, 3);\nreturn rand();");
  EXPECT_THAT(findings, testing::AllOf(HasSubstr("`std::clamp`"), HasSubstr("`std::min`"),
                                       HasSubstr("`rand`")));
  EXPECT_EQ(llvm::StringRef(findings).count("host-call"), 3);
}

TEST_F(HostCalls, AreNoFaultWhereNvccCompilesThemOrNoThreadGetsThere) {
  EXPECT_EQ(findingsOf(next, "int a[next(1)] = {}; return a[n] + next(3) + sizeof(next(n));"), "");
  EXPECT_EQ(findingsOf(next, "return n > 0 ? n : next(n);"), "");
  EXPECT_EQ(findingsOf("void fail();", "if (n < 0) fail(); return n;"), "");
  EXPECT_EQ(findingsOf(next, "return next(n);", {"--expt-relaxed-constexpr"}), "");
}

TEST_F(HostCalls, OfPlainFunctionsStayFaultsWithRelaxedConstexpr) {
  EXPECT_THAT(
      findingsOf(next + " int other(int);", "return other(next(n));", {"--expt-relaxed-constexpr"}),
      testing::AllOf(HasSubstr("`other`"), testing::Not(HasSubstr("`next`"))));
}

TEST_F(HostCalls, ThatNvccRefusesShowThatItHadTheFlagUnlessTheCaseAsksForNvcc) {
  const std::string source = next + "\n__global__ void k(int* out, int n) { *out = next(n); }";
  Case outline = caseOf("");
  EXPECT_THAT(run(source, outline).source.text, testing::StartsWith("__host__ __device__"));
  outline.compile.compiler = Compiler::Nvcc;
  EXPECT_THAT(run(source, outline).source.text, testing::StartsWith("constexpr"));
}

} // namespace
} // namespace cureduce
