#include "support/limits.h"
#include "tests/frontend/step_zero_support.h"

namespace cureduce {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Flatten = StepZeroTest;

std::string repeated(std::string_view text, std::size_t times) {
  return fmt::to_string(fmt::join(std::vector(times, text), ""));
}

TEST_F(Flatten, ExpandsTheUsersMacrosAndKeepsTheToolkits) {
  EXPECT_EQ(textOf(R"(#define KERNEL __global__ void __launch_bounds__(N * 2)
#define NEGATE(x) -x
#define UNROLL _Pragma("unroll")
KERNEL k(int* __restrict__ p) { // a comment
  #pragma unroll N
  for (int i = 0; i < N; i++)
    /* another */
    assert(p != NULL && -NEGATE(i) < N);

  UNROLL for (;;) {}
  #pragma omp simd
  #pragma unroll
  *p = __extension__ __LINE__;
})",
                   "", {"-DN=4"}),
            R"(__global__ void __launch_bounds__(4 * 2) k(int* __restrict__ p) {
  #pragma unroll 4
  for (int i = 0; i < 4; i++)
    assert(p != NULL && - -i < 4);

  #pragma unroll
  for (;;) {}
  *p = 13;
}
)");
}

TEST_F(Flatten, DecidesConditionalsAsNvccDoes) {
  EXPECT_EQ(textOf(R"(
#if defined(__clang__) || defined(__CUDACC_DEBUG__) || defined(CUDA_VERSION) || defined(GONE)
#error
#endif
#include <cuda.h>
#if __CUDA_ARCH_LIST__ == 900 && __NVCC__ && __CUDACC_VER_MAJOR__ >= 12 && CUDART_VERSION >= 12000 && CUDA_VERSION >= 12000
__global__ void k(int* p) { *p = __CUDA_ARCH__; assert(*p); }
#endif)",
                   "", {"-DGONE", "-UGONE", "-DNDEBUG"}),
            "__global__ void k(int* p) { *p = 900; (static_cast<void> (0)); }\n");
}

TEST_F(Flatten, LeadsEachLineBackToTheUsersFile) {
  const fs::path header = write("my headers/a.h", "#pragma once\n\n__device__ int one() {\n"
                                                  "  return FIRST;\n}\n");
  const fs::path forced = write("forced.h", "#define FIRST 1\n");
  const Case result =
      run("#include <a.h>\n#include \"a.h\"\n#define ADD(a, b) a + b\n"
          "__global__ void k(int* p) {\n  *p = ADD(2,\n    one());\n}\n",
          "", {"-I" + header.parent_path().string(), "-include=" + forced.string(), "-G"});
  std::vector<std::string> places;
  places.reserve(result.source.origins.size());
  for (const Origin& origin : result.source.origins)
    places.push_back(fmt::format(
        "{}:{}", fs::path(result.source.files[origin.file]).lexically_relative(folder()).string(),
        origin.line));
  EXPECT_THAT(places, ElementsAre("my headers/a.h:3", "my headers/a.h:4", "my headers/a.h:5",
                                  "main.cu:4", "main.cu:5", "main.cu:6", "main.cu:7"));
  EXPECT_THAT(result.compile.flags, ElementsAre("-G"));
}

TEST_F(Flatten, ReadsFilesAsPeopleSaveThem) {
  const Source clean = run("  __global__ void k(int* p) {\n\n  *p = \\\n1;\n}\n").source;
  EXPECT_EQ(run("\xEF\xBB\xBF  __global__ void k(int* p) { // caf\xE9\r\n\r\n  *p = \\\r\n1;\r\n}")
                .source,
            clean);
  EXPECT_THAT(textOf("__global__ void k() { printf(\"caf\xE9\"); }"), HasSubstr("caf\\351"));
}

TEST_F(Flatten, EscapesRegistersInAsmWithOperands) {
  EXPECT_THAT(textOf(R"(__global__ void k(int* p) {
    asm volatile("mov.u32 %0, %laneid;" " mov.u32 %0, %%clock;" : "=r"(*p)); })"),
              HasSubstr(R"("mov.u32 %0, %%laneid;" " mov.u32 %0, %%clock;")"));
}

TEST_F(Flatten, SaysWhereAFileIsWrong) {
  EXPECT_THAT(refusal("\n#include \"gone.h\""), HasSubstr("main.cu:2: error: 'gone.h' file not"));
  EXPECT_THAT(refusal("#error no\n"), HasSubstr("main.cu:1: error: no"));
  EXPECT_THAT(refusal("#include \"main.cu\"\n#include \"main.cu\"\n"),
              HasSubstr(limits::includeDepth.passed()));
  EXPECT_THAT(refusalOf([&] { stepZero(sharedFrontend(), folder() / "none.cu", {}); }),
              HasSubstr("cannot read"));
}

TEST_F(Flatten, TakesAsManyNestedIncludesAsItsLimitSays) {
  const std::size_t most = limits::includeDepth.most;
  for (std::size_t depth = 0; depth < most; ++depth)
    write(fmt::format("{}.h", depth), fmt::format("#include \"{}.h\"\n", depth + 1));
  write(fmt::format("{}.h", most), "__global__ void k() {}\n");
  EXPECT_EQ(textOf("#include \"1.h\"\n"), "__global__ void k() {}\n");
  EXPECT_THAT(refusal("#include \"0.h\"\n"), HasSubstr(limits::includeDepth.passed()));
}

TEST_F(Flatten, ReadsFilesWithAQuoteInTheirPath) {
  const fs::path forced = write("5\" disk/forced.h", "#define ONE 1\n");
  write("5\" disk/near.h", "#define TWO 2\n");
  const fs::path source =
      write("5\" disk/a.cu", "#include \"near.h\"\n__global__ void k(int* p) { *p = ONE + TWO; }");
  EXPECT_THAT(stepZero(sharedFrontend(), source, caseOf("", "", {"-include=" + forced.string()}))
                  .source.text,
              HasSubstr("1 + 2"));
  EXPECT_THAT(refusalOf([&] { stepZero(sharedFrontend(), write("a\nb.cu", ""), {}); }),
              HasSubstr("its path holds a line break"));
}

TEST_F(Flatten, NamesTheFileThatIsInUtf16) {
  EXPECT_THAT(refusal(std::string("\xFF\xFEi\0", 4)),
              testing::AllOf(HasSubstr("UTF-16"), HasSubstr("main.cu"),
                             testing::Not(HasSubstr("<built-in>"))));
}

TEST_F(Flatten, LetsNoFolderOfTheUsersIntoTheSource) {
  write("inner/a.h", "#define TEXT(x) #x\n#define QUOTED(x) TEXT(x)\n"
                     "__device__ void f() { printf(__FILE__ QUOTED(__FILE__)); }\n");
  const std::string text = textOf(fmt::format(R"(#include "inner/a.h"
__global__ void k(int n) {{
  f(); printf(__BASE_FILE__); printf(__builtin_FILE()); assert(n);
#line 7 "{}/generated.cu"
  printf(__FILE__);
}})",
                                              folder().string()));
  EXPECT_THAT(text, testing::Not(HasSubstr("/")));
  for (const char* name : {R"(("a.h" "\"a.h\""))", R"(("main.cu"))", R"(("generated.cu"))"})
    EXPECT_THAT(text, HasSubstr(name));
}

TEST_F(Flatten, SearchesSystemFoldersLast) {
  write("system/a.h", "#define N 1\n");
  write("own/a.h", "#define N 2\n");
  EXPECT_THAT(
      textOf("#include <a.h>\n__global__ void k(int* p) { *p = N; }", "",
             {"-isystem=" + (folder() / "system").string(), "-I" + (folder() / "own").string()}),
      HasSubstr("*p = 2"));
}

TEST_F(Flatten, RefusesEveryKindOfLongChain) {
  for (const char* link : {"!", "not ", "a, ", "int{1} + ", "A::", "if (a) ", "a ? b : "})
    EXPECT_THAT(refusal(repeated(link, limits::operators.most + 1) + "a;"),
                HasSubstr("main.cu:1: " + limits::operators.passed()))
        << link;
  for (const char* link : {"if (a) b; else ", "if (a) {} else ", "case 1: ", "label: "})
    EXPECT_THAT(refusal(repeated(link, limits::branches.most + 1) + "a;"),
                HasSubstr(limits::branches.passed()))
        << link;
}

TEST_F(Flatten, TakesLongListsForNoChain) {
  const std::size_t many = 3 * limits::operators.most;
  const std::string text = "__device__ int table[][1] = {" + repeated("{-1}, ", many) +
                           "};\n__global__ void k(int* p) {" +
                           repeated(" if (*p) { *p = table[1][0]; }", many) + "}";
  EXPECT_EQ(textOf(text), text + "\n");
}

TEST_F(Flatten, AcceptsWhatIsJustWithinItsLimits) {
  const std::string text = "__global__ void k(int* p) " + repeated("{", limits::brackets.most - 1) +
                           "*p = " + repeated("(int)", limits::operators.most - 3) + "*p;" +
                           repeated("}", limits::brackets.most - 1);
  EXPECT_EQ(textOf(text), text + "\n");
}

} // namespace
} // namespace cureduce
