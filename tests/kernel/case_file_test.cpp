#include "tests/helpers/case_folder.h"

namespace cureduce::test {
namespace {

using testing::EndsWith;
using testing::StartsWith;

class CaseFileSettings : public testing::Test, public CaseFolder {
protected:
  std::string refusalOf(std::string_view tables) const {
    return refusal([&] { read(tables); });
  }
  std::string launchRefusal(std::string_view launch) const {
    return refusal([&] { readWhole(fmt::format("source = 'kernel.cu'\n[launch]\n{}", launch)); });
  }
};

constexpr std::string_view everySetting = R"(source = "kernel.cu"  # for now
kernel = "blur<short, 3>"
[launch]
grid = [31]
block = [32, 8]
shared_bytes = 65536
cooperative = true
[compile]
compiler = "nvcc"
arch = "sm_80"
flags = ["--maxrregcount=32", "-Iinclude", "-DTILE=16"]
[oracle]
kind = "differential"
allow = ["aliasing"]
other_flags = ["-Xptxas -O0"]
other_toolkit = "old"
abs_tol = 1e-3
rel_tol = 1
runs = 20
)";

TEST_F(CaseFileSettings, AreAllRead) {
  const Case result = readWhole(everySetting);
  EXPECT_EQ(result.kernel, "blur<short, 3>");
  EXPECT_EQ(result.launch, (Launch{{31}, {32, 8}, 65536, true}));
  EXPECT_EQ(result.compile,
            (Compile{Compiler::Nvcc,
                     "sm_80",
                     {"--maxrregcount=32", "-I" + (path() / "include").string(), "-DTILE=16"}}));
  EXPECT_EQ(result.oracle, (Oracle{.kind = Oracle::Kind::Differential,
                                   .allow = {FindingKind::Aliasing},
                                   .absoluteTolerance = 1e-3,
                                   .relativeTolerance = 1,
                                   .runs = 20,
                                   .otherFlags = {"-Xptxas=-O0"},
                                   .otherToolkit = path() / "old"}));
}

TEST_F(CaseFileSettings, AreTheSameHoweverTheFileWasSaved) {
  const Case clean = readWhole(everySetting);
  const std::string windows = llvm::join(llvm::split(everySetting, '\n'), "\r\n");
  EXPECT_EQ(readWhole(windows), clean);
  EXPECT_EQ(readWhole("\xef\xbb\xbf" + windows), clean);
  EXPECT_EQ(readWhole("# gr\xf6\xdf"
                      "er als caf\xe9\n" +
                      windows),
            clean);
  std::string utf16 = "\xff\xfe";
  for (const char letter : windows)
    utf16 += {letter, '\0'};
  EXPECT_EQ(readWhole(utf16), clean);
}

TEST_F(CaseFileSettings, AScriptBesideTheCaseFileGetsItsFullPath) {
  add("test.sh", "");
  const auto commandOf = [&](std::string_view command) {
    return read(fmt::format("[oracle]\nkind = 'script'\ncommand = {}", command)).oracle.command;
  };
  const std::string script = "'" + (path() / "test.sh").string() + "'";
  EXPECT_EQ(commandOf("'./test.sh -v'"), script + " -v");
  EXPECT_EQ(commandOf("['sh', 'test.sh', 'a b']"), "sh " + script + " 'a b'");
  EXPECT_EQ(commandOf("'cat kernel.cu | grep -q x'"), "cat kernel.cu | grep -q x");
}

TEST_F(CaseFileSettings, ATimeoutIsSecondsOrATime) {
  const std::string script = "[oracle]\nkind = 'script'\ncommand = 'true'\ntimeout = ";
  EXPECT_EQ(read(script + "1.5").oracle.timeoutSeconds, 1.5);
  EXPECT_EQ(read(script + "'5m'").oracle.timeoutSeconds, 300);
  EXPECT_THAT(refusalOf(script + "'soon'"),
              EndsWith("'soon' is not a time such as 90, 5m, 2h or 30d"));
}

TEST_F(CaseFileSettings, AMisspeltNameGetsTheRightOne) {
  EXPECT_EQ(refusalOf("shared = 4"),
            "case.toml:5: launch.shared: unknown key; did you mean 'shared_bytes'?");
  EXPECT_EQ(refusalOf("[orcale]"), "case.toml:5: orcale: unknown key; did you mean 'oracle'?");
  EXPECT_EQ(refusalOf("[oracle]\nkind = 'compiler_crash'"),
            "case.toml:6: oracle.kind: unknown kind of oracle 'compiler_crash'; did you mean "
            "'compiler-crash'?");
  EXPECT_EQ(refusalOf("[oracle]\nallow = ['race',\n'uninitialised']"),
            "case.toml:7: oracle.allow[1]: unknown kind of finding 'uninitialised'; did you mean "
            "'uninitialized'?");
  EXPECT_EQ(refusalOf("[compile]\ncompiler = 'clang'"),
            "case.toml:6: compile.compiler: unknown compiler 'clang'; the choices are auto, nvrtc, "
            "nvcc, ptxas");
  EXPECT_EQ(refusalOf("[compile]\nflags = ['--use_fastmath']"),
            "case.toml:6: compile.flags: unknown compiler flag '--use_fastmath'; did you mean "
            "'--use_fast_math'?");
}

TEST_F(CaseFileSettings, AKeyInTheWrongTableIsToldWhereItBelongs) {
  EXPECT_EQ(refusalOf("arch = 'sm_90'"), "case.toml:5: launch.arch: this key belongs in [compile]");
  EXPECT_EQ(refusalOf("kernel = 'k'"),
            "case.toml:5: launch.kernel: this key belongs before the first table");
}

TEST_F(CaseFileSettings, ALaunchBeyondTheLimitsOfCudaIsRefused) {
  EXPECT_EQ(launchRefusal("grid = 0\nblock = 1"),
            "case.toml:3: launch.grid: 0 is too small: the least is 1");
  EXPECT_EQ(launchRefusal("grid = [1, 65536]\nblock = 1"),
            "case.toml:3: launch.grid[1]: 65536 is past the limit of 65,535 blocks in y or z");
  EXPECT_EQ(launchRefusal("grid = 1\nblock = [64, 32]"),
            "case.toml:4: launch.block: 2048 is past the limit of 1,024 threads in a block");
  EXPECT_EQ(launchRefusal("grid = [1, 1, 1, 1]\nblock = 1"),
            "case.toml:3: launch.grid: expected one to three numbers, not 4");
  EXPECT_EQ(launchRefusal("grid = '4'\nblock = 1"),
            "case.toml:3: launch.grid: expected a whole number, not \"4\"");
  EXPECT_EQ(launchRefusal("grid = 1"), "case.toml:2: launch: 'block' is missing");
  EXPECT_THAT(refusalOf("shared_bytes = 300000"), EndsWith("227 KiB of dynamic shared memory"));
}

TEST_F(CaseFileSettings, KeysMustFitTheKindOfOracle) {
  EXPECT_EQ(refusalOf("[oracle]\nmatch = 'x'"),
            "case.toml:6: oracle.match: this key is for kind = \"compiler-crash\", but the kind is "
            "\"reference\"");
  EXPECT_EQ(refusalOf("[oracle]\nkind = 'script'"), "case.toml:5: oracle: 'command' is missing");
  EXPECT_THAT(refusalOf("[oracle]\nkind = 'differential'"),
              EndsWith("needs 'other_flags' or 'other_toolkit'"));
  EXPECT_THAT(refusalOf("[oracle]\nkind = 'compiler-crash'\nmatch = '('"),
              StartsWith("case.toml:7: oracle.match: this is no regular expression"));
}

TEST_F(CaseFileSettings, TwoArchitecturesAreRefused) {
  EXPECT_EQ(refusalOf("[compile]\narch = 'sm_90'\nflags = '-arch=sm_80'"),
            "case.toml:6: compile.arch: this is sm_90, but the flags ask for sm_80");
}

TEST_F(CaseFileSettings, AFileThatIsMissingOrNoTomlIsRefused) {
  EXPECT_EQ(refusal([&] { CaseFile{path()}; }), "cannot read case.toml: No such file or directory");
  EXPECT_EQ(refusal([&] { readWhole(""); }), "case.toml: 'source' is missing");
  EXPECT_EQ(refusal([&] { readWhole("source = 'other.cu'"); }),
            "case.toml:1: source: there is no file other.cu");
  EXPECT_THAT(refusalOf("[args]\nn = "), StartsWith("case.toml:6: "));
}

} // namespace
} // namespace cureduce::test
