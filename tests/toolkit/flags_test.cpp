#include "support/command.h"
#include "tests/helpers/case_folder.h"
#include "toolkit/flags.h"
#include "toolkit/flags/table.h"
#include "toolkit/toolkit.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace cureduce::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Flags normalized(const std::vector<std::string>& words) {
  return normalizeFlags(words, "/project");
}

std::string refusalOf(const std::vector<std::string>& words) {
  return CaseFolder().refusal([&] { normalized(words); });
}

TEST(Flags, EverySpellingBecomesOne) {
  for (const Flags& words :
       std::vector<Flags>{{"--maxrregcount=32"}, {"-maxrregcount", "32"}, {"--maxrregcount 32"}})
    EXPECT_THAT(normalized(words), ElementsAre("--maxrregcount=32"));
  for (const Flags& words : std::vector<Flags>{
           {"-Xptxas", "-O1"}, {"-Xptxas -O1"}, {"--ptxas-options=-v,-O1"}, {"-Xptxas \"-O1 -v\""}})
    EXPECT_THAT(normalized(words), ElementsAre("-Xptxas=-O1"));
  EXPECT_THAT(normalized({"-use_fast_math", "--device-debug", "--std", "c++20", "-fmad=false", "-D",
                          "N=2"}),
              ElementsAre("--use_fast_math", "-G", "-std=c++20", "--fmad=false", "-DN=2"));
}

TEST(Flags, AWholeCommandLineCanBePasted) {
  const Flags flags = normalized(
      {"nvcc -O3 -I include -isystem ../third -Xcompiler \"-fPIC -DHOST=1\" -lineinfo -m64 "
       "-gencode arch=compute_86,code=[sm_86,compute_86] -Wno-deprecated-gpu-targets "
       "main.cu -o main -L/lib -lcublas -lm"});
  EXPECT_THAT(flags, ElementsAre("-Xcompiler=-fPIC", "-DHOST=1", "-O3", "-I/project/include",
                                 "-isystem=/third", "-lineinfo", "-arch=sm_86"));
  EXPECT_EQ(normalized(flags), flags);
}

TEST(Flags, PathsAndMacrosKeepTheirSpaces) {
  EXPECT_THAT(normalized({"-Imy headers", "-I", "more headers", "-DT=unsigned int", "-DX=(a - b)"}),
              ElementsAre("-I/project/my headers", "-I/project/more headers", "-DT=unsigned int",
                          "-DX=(a - b)"));
}

TEST(Flags, ACommaPartsMacrosOnlyBeforeAnotherDefinition) {
  EXPECT_THAT(
      normalized({"-DFAST,WIDE", "-UA,B", R"(-DL=a\,b)", R"(-DS="a,b")", "-DV=1,2"}),
      ElementsAre("-DFAST", "-DWIDE", "-UA", "-UB", R"(-DL=a\,b)", R"(-DS="a,b")", "-DV=1,2"));
  EXPECT_THAT(normalized({"-DA=1,B=2,C=3", "-DT=Pair<int,float>", "-DF(a,b)=a"}),
              ElementsAre("-DA=1", "-DB=2", "-DC=3", "-DT=Pair<int,float>", "-DF(a,b)=a"));
}

TEST(Flags, LaterOnesOverrideEarlierOnes) {
  Compile compile{.arch = "sm_90", .flags = {"--fmad=true", "-Xptxas=-O1", "-G", "-DA"}};
  addFlags(compile, {"--fmad=false", "-Xptxas=-O2", "-G", "-DB", "-arch=compute_80"});
  EXPECT_THAT(compile.flags, ElementsAre("-DA", "--fmad=false", "-Xptxas=-O2", "-G", "-DB"));
  EXPECT_EQ(compile.arch, "sm_80");
}

TEST(Flags, ACommaPartsPathsUnlessAFolderHasItInItsName) {
  const CaseFolder folder;
  fs::create_directory(folder.path() / "a,b");
  EXPECT_THAT(normalized({"-Ia,b"}), ElementsAre("-I/project/a", "-I/project/b"));
  EXPECT_THAT(normalizeFlags({"-Ia,b/c"}, folder.path()),
              ElementsAre("-I" + (folder.path() / "a,b/c").string()));
}

TEST(Flags, ThoseOfTheHostStopNothingAndStayOnlyWhereTheyChangeMacros) {
  EXPECT_THAT(normalized({"-fvisibility=hidden", "-g3", "-Og", "-mfma", "-pipe", "-Wall", "a.o",
                          "-Xcompiler=-fplugin=a.so,-specs=b,-fdump-tree-all"}),
              ElementsAre("-Xcompiler=-Og", "-Xcompiler=-mfma"));
  EXPECT_THAT(normalized({"--anything", "-forward-unknown-to-host-compiler"}), IsEmpty());
  EXPECT_THAT(refusalOf({"--anything"}), testing::StartsWith("unknown compiler flag"));
  EXPECT_THAT(refusalOf({"-fmda=false"}), testing::StartsWith("unknown compiler flag"));
}

TEST(Flags, AnOptionsFileIsReadInItsPlace) {
  const CaseFolder folder;
  folder.add("a", "-DB -optf b");
  folder.add("b", "-DC=\"1 2\"\n");
  folder.add("endless", "-optf endless" + std::string(1000, ' '));
  const auto read = [&](const std::string& file, bool trusted) {
    return normalizeFlags({"-DA", "--options-file", file, "-DD"}, folder.path(), trusted);
  };
  EXPECT_THAT(read("a", false), ElementsAre("-DA", "-DB", "-DC=1 2", "-DD"));
  using testing::HasSubstr;
  EXPECT_THAT(folder.refusal([&] { read("endless", true); }), HasSubstr("past the limit"));
  EXPECT_THAT(folder.refusal([&] { read("none", true); }), HasSubstr("cannot read the options"));
  const CaseFolder other;
  other.add("a", "-DB");
  EXPECT_THAT(folder.refusal([&] { read(other.path() / "a", false); }), HasSubstr("leads outside"));
}

TEST(Flags, TheTableKnowsEveryOptionOfNvcc) {
  const std::string nvcc = findToolkit().nvcc;
  if (nvcc.empty())
    GTEST_SKIP() << "there is no nvcc";
  const std::string help = runCommand({nvcc, "--help"}, "/").output;
  const llvm::Regex heading(R"(^(--[-_A-Za-z0-9]+) +([^(]*)\((-[-_A-Za-z0-9]+)\) *$)");
  int options = 0;
  for (const llvm::StringRef line : llvm::split(help, '\n')) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (!heading.match(line, &parts) || parts[1].starts_with("--W"))
      continue;
    ++options;
    const std::optional<Flag> longForm = parseFlag(parts[1]);
    const std::optional<Flag> shortForm = parseFlag(parts[3]);
    ASSERT_TRUE(longForm && shortForm) << line.str();
    EXPECT_EQ(longForm->option, shortForm->option) << line.str();
    // The help leaves out the values of these two.
    if (!llvm::is_contained({"--dependency-output", "--qpp-config"}, parts[1]))
      EXPECT_EQ(longForm->option->takes == FlagOption::Takes::Nothing, parts[2].empty())
          << line.str();
  }
  EXPECT_GT(options, 100);
}

TEST(Flags, MistakesNameTheNearestRightName) {
  EXPECT_EQ(refusalOf({"--maxregcount=32"}),
            "unknown compiler flag '--maxregcount=32'; did you mean '--maxrregcount'?");
  EXPECT_EQ(refusalOf({"-linenfo"}), "unknown compiler flag '-linenfo'; did you mean '-lineinfo'?");
  EXPECT_EQ(refusalOf({"-arch=sm90"}), "unknown architecture 'sm90'; did you mean 'sm_90'?");
  EXPECT_EQ(refusalOf({"-arch=86"}), "unknown architecture '86'; did you mean 'sm_86'?");
  EXPECT_EQ(refusalOf({"--fmad=flase"}),
            "the compiler flag --fmad cannot be 'flase'; did you mean 'false'?");
  EXPECT_EQ(refusalOf({"-I"}), "the compiler flag -I needs a value");
  EXPECT_EQ(refusalOf({"-G=1"}), "the compiler flag -G takes no value");
  EXPECT_EQ(refusalOf({"--optix-ir"}), "the compiler flag --optix-ir is not supported");
}

TEST(Flags, EachCompilerGetsOnlyWhatItKnows) {
  const Flags flags =
      normalized({"--device-int128", "--expt-relaxed-constexpr", "-isystem=/a", "-G"});
  EXPECT_THAT(nvrtcOptions(flags), ElementsAre("--device-int128", "-I/a", "-G"));
  EXPECT_THAT(nvccOptions(flags), ElementsAre("--expt-relaxed-constexpr", "-isystem=/a", "-G"));
}

TEST(Flags, ExactMathHasNeitherFastMathNorContraction) {
  const Flags flags = normalized({"--use_fast_math", "-ftz=true", "--fmad=true", "-G"});
  EXPECT_TRUE(usesFastMath(flags));
  EXPECT_TRUE(contracts(flags));
  EXPECT_THAT(withExactMath(flags), ElementsAre("-G", "--fmad=false"));
  EXPECT_FALSE(usesFastMath(withExactMath(flags)));
  EXPECT_FALSE(contracts(withExactMath(flags)));
}

} // namespace
} // namespace cureduce::test
