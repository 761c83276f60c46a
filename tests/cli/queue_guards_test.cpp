#include "tests/cli/queue_fixture.h"

#include <sys/stat.h>

namespace cureduce {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string plainKernel = "__global__ void k(int* out) { *out = 1; }\n";
const std::string launch = "[launch]\ngrid = 1\nblock = 1\n";
const std::string arguments = "[args]\nout = { count = 1 }\n";

class Strangers : public QueueFixture {
protected:
  Strangers() {
    fs::create_directory(playground / "private");
    writeFile(secret, "#error the_secret_itself\n");
    writeFile(playground / "private/data.bin", "four");
  }

  fs::path withSource(const std::string& name, const std::string& text) const {
    return playground.addCase("inbox/" + name, text + "\n" + plainKernel, oneThread);
  }

  fs::path withSettings(const std::string& name, const std::string& settings) const {
    return playground.addCase("inbox/" + name, plainKernel, launch + settings);
  }

  void withFlag(const std::string& name, const std::string& flag) const {
    withSettings(name, fmt::format("{}[compile]\nflags = ['{}']\n", arguments, flag));
  }

  void expectAllRefused() const {
    queue("add inbox", 2);
    for (const auto& [name, entry] : entries()) {
      EXPECT_EQ(entry["state"], "failed") << name;
      EXPECT_THAT(entry["message"].dump(), HasSubstr("--trust")) << name;
      EXPECT_THAT(entry["message"].dump(), Not(HasSubstr("the_secret_itself"))) << name;
    }
  }

  const std::string secret = playground / "private/secret.h";
};

TEST_F(Strangers, CannotIncludeAFileOutsideTheirFolder) {
  withSource("absolute", fmt::format("#include \"{}\"", secret));
  withSource("relative", "#include \"../../private/secret.h\"");
  withSource("system", fmt::format("#include <../../../../../../..{}>", secret));
  withSource("embedded", fmt::format("const char text[] = {{\n#embed \"{}\"\n}};", secret));
  fs::create_symlink(secret, withSource("link", "#include \"own.h\"") / "own.h");
  fs::create_symlink("../../private", withSource("folder", "#include \"own/secret.h\"") / "own");
  mkfifo((withSource("pipe", "#include \"own.h\"") / "own.h").c_str(), 0600);
  expectAllRefused();
}

TEST_F(Strangers, CannotLeaveAnInclusionForNvidiasCompiler) {
  addKernel("incbin", fmt::format(R"(asm(".inc" "\x62in \"{}\"");)", secret));
  addKernel("include", fmt::format(R"(asm(".include \"{}\"");)", secret));
  addKernel(
      "hash",
      fmt::format("\n#define HASH #\nHASH ifdef __CUDACC_RTC__\nHASH include \"{}\"\nHASH endif\n",
                  secret));
  expectAllRefused();
}

TEST_F(Strangers, CannotNameAFileOutsideTheirFolder) {
  withSettings("data", "[args]\nout = { file = '../../private/data.bin' }\n");
  withSettings("answer", arguments + "[oracle]\nexpected = { out = '../../private/data.bin' }\n");
  fs::create_symlink("../../private/data.bin",
                     withSettings("link", "[args]\nout = { file = 'own.bin' }\n") / "own.bin");
  writeFile(withSettings("source", "") / "case.toml",
            fmt::format("source = '{}'\n{}", secret, oneThread));
  fs::create_directory(playground / "inbox/casefile");
  fs::create_symlink(secret, playground / "inbox/casefile/case.toml");
  withFlag("folder", "-I../../private");
  withFlag("first", "-include " + secret);
  withFlag("host", "-Xcompiler -I../../private");
  withSettings("other",
               fmt::format("{}[oracle]\nkind = 'differential'\nother_flags = ['-include={}']\n",
                           arguments, secret));
  expectAllRefused();
}

TEST_F(Strangers, CannotRunACommandOrLoadALibrary) {
  withSettings("script", arguments + "[oracle]\nkind = 'script'\ncommand = 'true'\n");
  withSettings("toolkit",
               arguments + "[oracle]\nkind = 'differential'\nother_toolkit = 'own.so'\n");
  withFlag("shell", "--split-compile=$(true)");
  withFlag("ptxas", "-Xptxas=--options-file=own");
  withFlag("cicc", "-Xcicc=-load=own");
  expectAllRefused();
}

TEST_F(Strangers, HaveTheirHostCompilerFlagsDropped) {
  withSettings("host", arguments + "[compile]\ncompiler = 'auto'\nflags = ['-ccbin', 'own', "
                                   "'-Xcompiler=-fplugin=own.so']\n");
  queue("add inbox");
  queue("run");
  EXPECT_EQ(entries().at("host")["verdict"], "agrees");
}

TEST_F(Strangers, MayUseTheirOwnHeadersTheToolkitsAndTheSystems) {
  const fs::path folder = playground.addCase(
      "inbox/honest",
      fmt::format(
          "#include <cstdint>\n#include <cuda_fp16.h>\n#include <vector>\n#include <own.h>\n"
          "#if __has_include(\"{}\")\n#error it shows\n#endif\n"
          "__global__ void k(int* out) {{\n#pragma unroll 2\n"
          "  for (std::int32_t i = 0; i < 4; ++i) *out += __half2float(OWN);\n"
          "  asm volatile(\"membar.gl;\");\n}}\n",
          secret),
      launch + arguments +
          "[compile]\ncompiler = 'nvrtc'\nflags = ['-Iinclude', '-DVALUE=(1 << 2)', "
          "'-Xptxas=-O1']\n");
  fs::create_directory(folder / "include");
  writeFile(folder / "include/own.h", "#define OWN __int2half_rn(VALUE)\n");
  queue("add inbox");
  queue("run");
  EXPECT_EQ(entries().at("honest")["verdict"], "agrees");
}

TEST_F(Strangers, MayReadAnywhereOnceTrusted) {
  writeFile(playground / "private/shared.h", "__device__ int one() { return 1; }\n");
  playground.addCase(
      "inbox/friend",
      "#include \"../../private/shared.h\"\n__global__ void k(int* out) { *out = one(); }\n",
      launch +
          "[compile]\ncompiler = 'nvrtc'\n[args]\nout = { file = '../../private/data.bin' }\n");
  queue("add inbox", 2);
  queue("add inbox --trust");
  fs::remove_all(playground / "private");
  queue("run");
  EXPECT_EQ(queue("list")["entries"].size(), 1);
  EXPECT_EQ(entries().at("friend")["verdict"], "agrees");
}

TEST_F(Strangers, FailAtTheirLimitsAndNotAsCompilerCrashes) {
  addKernel("slow", "*out = 12345;");
  queue("add inbox");
  playground.shell("HANG_ON=12345 cureduce queue run --toolkit $STAND_IN --case-time-limit 1");
  EXPECT_THAT(entries().at("slow")["message"].dump(), HasSubstr("longer than 1 s"));
  queue("retry");
  playground.shell("HANG_ON=12345 cureduce queue run --toolkit $STAND_IN --memory-limit 1M");
  EXPECT_THAT(entries().at("slow")["message"].dump(), HasSubstr("more than 1 MiB"));
  EXPECT_EQ(entries().at("slow")["state"], "failed");
}

} // namespace
} // namespace cureduce
