// Holds the meaning of command lines against the steps that the real nvcc takes for them.

#include "frontend/step_zero/flatten/flatten.h"
#include "support/command.h"
#include "support/shell.h"
#include "tests/frontend/step_zero_support.h"
#include "toolkit/flags/targets.h"

#include <llvm/Support/Regex.h>

namespace cureduce {
namespace {

struct CommandLine {
  std::string name;
  std::string flags;
  /// What ptxas builds for an H100, or else for the newest GPU.
  std::string arch = "sm_90";
};

const CommandLine commandLines[] = {
    {"Plain", "-arch=sm_90"},
    {"Specific", "-arch=sm_90a -G -dc -O2 --restrict -std=c++20", "sm_90a"},
    {"Family", "-arch=sm_100f -ewp --default-stream per-thread -G -dopt on -O0", "sm_100f"},
    {"Thor", "-arch=sm_110a --extended-lambda --expt-relaxed-constexpr -use_fast_math", "sm_110a"},
    {"Virtual", "-arch=sm_75 -arch=compute_80 -code=sm_86 -fmad=false -ftz true", "sm_86"},
    {"List", "-arch=sm_80 -gencode arch=compute_90a,code=sm_90a -Xptxas -O1", "sm_90a"},
    {"Macros",
     R"(-arch=sm_90 -DA,B=2 -DC=1 -UC '-DD=a\,b' -DE=1 -Xcompiler -DE=2,-D,F -optf more)"},
    {"Host", "-arch=sm_90 -forward-unknown-to-host-compiler -mavx2 -fopenmp -fvisibility=hidden "
             "-Xcompiler -Os,-ffast-math,-fno-exceptions -std=c++14 -ccbin g++"},
};

/// Beside all that nvcc itself defines.
constexpr const char* otherMacros =
    "A B C D E F G _OPENMP __OPTIMIZE__ __OPTIMIZE_SIZE__ __FAST_MATH__ __AVX2__ __EXCEPTIONS "
    "__GNUC__ __GNUC_MINOR__ __GNUG__ __STRICT_ANSI__ __cplusplus __clang__ __x86_64__ __CUDA__ "
    "__CUDACC_DEBUG__ __CUDACC_RDC__ __CUDACC_EWP__ __CUDA_ARCH_SPECIFIC__ "
    "__CUDA_ARCH_FAMILY_SPECIFIC__ __CUDA_ARCH_FEAT_SM90_ALL __CUDA_ARCH_FEAT_SM100_ALL";

class LikeNvcc : public StepZeroTest, public testing::WithParamInterface<CommandLine> {
protected:
  struct Steps {
    std::string preprocessor;
    std::string cicc;
    std::string ptxas;
  };

  void SetUp() override {
    if (toolkit.nvcc.empty())
      GTEST_SKIP() << "there is no nvcc";
    write("more", "-DG=7");
    write("main.cu", "");
    addFlags(compile, shellWords(GetParam().flags), folder());
    if (compile.arch.empty())
      compile.arch = archToJudge(compile.flags, "sm_90");
  }

  std::string outputOf(const std::vector<std::string>& command) const {
    const CommandResult result = runCommand(command, folder());
    EXPECT_EQ(result.status, 0) << result.output;
    return result.output;
  }

  std::string nvcc(std::vector<std::string> flags, const std::vector<std::string>& more) const {
    llvm::append_range(flags, more);
    flags.insert(flags.begin(), {toolkit.nvcc, "main.cu"});
    return outputOf(flags);
  }

  /// Those that lead to the cubin, with no names of files in the last two.
  Steps stepsFor(const std::vector<std::string>& flags) const {
    const llvm::Regex fileName(R"( *"[^"]*(tmpxft|main\.)[^"]*")");
    const std::string plan = nvcc(flags, {"--dryrun", "-c"});
    Steps steps;
    for (llvm::StringRef line : llvm::split(plan, '\n')) {
      line.consume_front("#$ ");
      if (line.contains(" -E "))
        steps.preprocessor = line.rsplit(" -o ").first;
      else if (line.contains("cicc"))
        steps.cicc = line;
      else if (line.starts_with("ptxas -arch=" + GetParam().arch + " ")) {
        steps.ptxas = line;
        break;
      }
    }
    EXPECT_NE(steps.ptxas, "") << plan;
    for (std::string* step : {&steps.cicc, &steps.ptxas})
      while (fileName.match(*step))
        *step = fileName.sub("", *step);
    return steps;
  }

  const Toolkit& toolkit = sharedFrontend().toolkit();
  Compile compile;
};

/// What stands between the marks, as one line for each macro.
std::string macroLinesIn(llvm::StringRef text) {
  std::string lines;
  for (const llvm::StringRef line : llvm::split(text.rsplit("from_here").second, '\n'))
    if (line.starts_with("\"") || line.starts_with(" "))
      lines += llvm::join(llvm::split(line, ' '), "") + (line.ends_with(";") ? "\n" : "");
  return lines;
}

TEST_P(LikeNvcc, TheSourceSeesTheSameMacros) {
  const std::vector<std::string> words = shellWords(GetParam().flags);
  const std::string preprocessor = stepsFor(words).preprocessor;
  std::vector<std::string> names = shellWords(otherMacros);
  for (const llvm::StringRef word : llvm::split(preprocessor, ' '))
    if (word.starts_with("-D_") || word.starts_with("-DCUDA"))
      names.push_back(word.drop_front(2).split('=').first.str());
  // NVRTC's library may be of another build than nvcc.
  std::erase(names, "__CUDACC_VER_BUILD__");
  std::string probe = "from_here\n";
  for (const std::string& name : names)
    probe += fmt::format("#ifdef {0}\n\"{0}\" {0};\n#endif\n", name);
  const fs::path source = write("main.cu", probe);

  // `nvcc -E` shows one plain architecture only, so for the others its step is run.
  const std::string theirs = llvm::isDigit(GetParam().arch.back())
                                 ? nvcc(words, {"-E"})
                                 : outputOf({"sh", "-c", preprocessor});
  const frontend::Program ours = frontend::flatten(toolkit, compile, source, "");
  EXPECT_THAT(macroLinesIn(theirs), testing::HasSubstr("\"__CUDA_ARCH__\""));
  EXPECT_EQ(macroLinesIn(frontend::print(ours.words, ours.files).source.text),
            macroLinesIn(theirs));
}

TEST_P(LikeNvcc, TheCompilerGetsTheSameSwitches) {
  Flags flags = nvccOptions(compile.flags);
  flags.push_back(nvccTargetOption(compile));
  const Steps theirs = stepsFor(shellWords(GetParam().flags));
  const Steps ours = stepsFor(flags);
  EXPECT_EQ(ours.cicc, theirs.cicc);
  EXPECT_EQ(ours.ptxas, theirs.ptxas);
  EXPECT_EQ(contracts(compile.flags), llvm::StringRef(theirs.cicc).contains("-fmad=1"));
  EXPECT_EQ(usesFastMath(compile.flags), llvm::StringRef(theirs.cicc).contains("-ftz=1"));
}

INSTANTIATE_TEST_SUITE_P(Each, LikeNvcc, testing::ValuesIn(commandLines),
                         [](const auto& info) { return info.param.name; });

} // namespace
} // namespace cureduce
