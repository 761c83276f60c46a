#include "oracle/nvidia/nvcc.h"
#include "oracle/nvidia/nvlink.h"
#include "oracle/nvidia/nvrtc.h"

#include <elf.h>

namespace cureduce {
namespace {

using testing::HasSubstr;
using Status = Compilation::Status;

CompileRequest hiddenTemplate() {
  return {findToolkit(),
          {.arch = "sm_90"},
          "namespace { __constant__ int table[4];\n"
          "template <int N> __global__ void k(int* out) { *out = table[N]; } }",
          {"k<3>"},
          {{"table"}},
          true};
}

void expectSymbolsAndCubin(const Compilation& compilation) {
  ASSERT_EQ(compilation.status, Status::Compiled) << compilation.log;
  const Module& module = compilation.module;
  EXPECT_THAT(module.ptx, HasSubstr(".entry " + module.kernelSymbol + "("));
  EXPECT_THAT(module.ptx, HasSubstr(module.globalSymbols.at("table") + "[16]"));
  EXPECT_TRUE(asText(module.cubin.bytes()).starts_with("\177ELF"));
}

TEST(Nvrtc, FindsTheSymbolsOfATemplateInAnAnonymousNamespace) {
  expectSymbolsAndCubin(Nvrtc(findToolkit()).compile(hiddenTemplate()));
}

TEST(Nvcc, FindsTheSymbolsOfATemplateInAnAnonymousNamespace) {
  if (findToolkit().nvcc.empty())
    GTEST_SKIP() << "the toolkit has no nvcc";
  expectSymbolsAndCubin(compileWithNvcc(hiddenTemplate()));
}

TEST(Nvlink, MakesAnExecutableOfRelocatableCode) {
  CompileRequest request = hiddenTemplate();
  request.compile.flags = {"-rdc=true"};
  const auto typeOf = [](const Compilation& built) {
    return built.module.cubin.bytes()[offsetof(Elf64_Ehdr, e_type)];
  };
  for (const Compilation& built :
       {compileWithNvcc(request), Nvrtc(findToolkit()).compile(request)}) {
    ASSERT_EQ(typeOf(built), ET_REL);
    expectSymbolsAndCubin(linked(built, request));
    EXPECT_EQ(typeOf(linked(built, request)), ET_EXEC);
  }
}

TEST(Nvrtc, CompilesWhatItsMinimalModeLacks) {
  CompileRequest request = hiddenTemplate();
  request.source +=
      "\n__device__ float f(cudaTextureObject_t t) { return tex1Dfetch<float>(t, 0); }";
  EXPECT_EQ(Nvrtc(findToolkit()).compile(request).status, Status::Compiled);
}

TEST(Nvrtc, RefusingASourceIsNoCrashWhateverTheSourceSays) {
  for (const char* words : {
           R"(const char* text = "internal error";)",
           R"(static_assert(false, "internal error");)",
           R"(static_assert(false, "two lines:\ninternal error");)",
           R"([[deprecated("internal error")]] int f(); int g() { return f(); })",
           R"([[nodiscard("internal error")]] int f(); void g() { f(); })",
           R"(#pragma message("internal error"))",
           "#warning internal error",
           "#error internal error",
       }) {
    CompileRequest request = hiddenTemplate();
    request.compile.flags = {"-std=c++20"};
    request.source += fmt::format("\n{}\nint x = missing(\"segmentation fault\");", words);
    EXPECT_EQ(Nvrtc(findToolkit()).compile(request).status, Status::Rejected) << words;
  }
}

TEST(Nvrtc, NamesTheArchitecturesThatItKnows) {
  CompileRequest request = hiddenTemplate();
  request.compile.arch = "sm_30";
  EXPECT_THAT([&] { Nvrtc(findToolkit()).compile(request); },
              testing::ThrowsMessage<std::exception>(
                  testing::ContainsRegex("does not know sm_30, only .*sm_80, sm_86")));
}

TEST(FailedCompilation, AnInternalErrorIsTheSameCrashAtAnyLine) {
  const Compilation first =
      failedCompilation("ptxas fatal : Internal error: no register for 'v12' at 17\n");
  EXPECT_EQ(first.status, Status::Crashed);
  EXPECT_EQ(first.crash,
            failedCompilation("ptxas fatal : Internal error: no register for 'a' at 2\n").crash);
}

TEST(FailedCompilation, OnlySigkillComesFromOutside) {
  EXPECT_TRUE(
      wasKilled(failedCompilation("nvcc error : 'cicc' died due to signal 9 (Kill signal)")));
  EXPECT_FALSE(wasKilled(failedCompilation("nvcc error : 'cicc' died due to signal 11")));
}

TEST(FailedCompilation, AWarningDoesNotHideTheCrashAfterIt) {
  for (const char* warning : {"kernel.cu(1): warning #177-D: never referenced\n  int a;\n\n",
                              "ptxas warning : Stack size cannot be determined\n"})
    EXPECT_EQ(failedCompilation(warning + std::string("Segmentation fault\n")).status,
              Status::Crashed);
}

} // namespace
} // namespace cureduce
