// The packages are made as scripts/package makes them, but with a quicker compression.

#include "support/shell.h"
#include "support/version.h"
#include "tests/helpers/playground.h"
#include "toolkit/toolkit.h"

#include <llvm/Support/Regex.h>

namespace cureduce {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Packages : public testing::Test {
protected:
  std::string outputOf(const std::string& line) const {
    const Invocation invocation = playground.shell(line);
    EXPECT_EQ(invocation.status, 0) << line << "\n" << invocation.out << invocation.err;
    return invocation.out;
  }

  void pack(const std::string& options) const {
    outputOf(fmt::format("{} -B \"$PWD\" {}",
                         shellLine({tools / "cpack", "--config", builtFile("CPackConfig.cmake")}),
                         options));
  }

  /// No file can be NVIDIA's where each is one that this list foresees.
  void expectOnlyOurFiles(const fs::path& prefix) const {
    const llvm::Regex ours(
        "^(bin/cureduce(-install-toolkit)?|"
        "lib/cureduce/(libcureduce_inject.so|"
        "lib(fmt|gcc_s|lz4|miniz|sqlite3|SQLiteCpp|stdc[+][+]|z|zstd).so.[0-9])|"
        "share/(man/man1|bash-completion/completions|zsh/[a-z-]+|fish/[a-z_.]+)/_?cureduce[^/]*|"
        "share/doc/cureduce/(README.md|CHANGELOG.md|LICENSE|NOTICE|copyright|changelog.gz|docs/"
        "(internals/)?[a-z-]+.(md|png)|"
        "third-party/.+))$");
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(playground / prefix)) {
      const std::string name = entry.path().lexically_relative(playground / prefix);
      llvm::StringRef inCheckout = name;
      const bool isExample =
          inCheckout.consume_front("share/doc/cureduce/") && inCheckout.starts_with("examples/");
      EXPECT_TRUE(entry.is_directory() ||
                  (isExample ? fs::exists(inCheckout.str()) : ours.match(name)))
          << name;
    }
  }

  const fs::path tools = fs::absolute("build/env/bin");
  const Playground playground;
};

TEST_F(Packages, TheArchiveWorksFromAnyFolderAndHoldsNothingOfNvidias) {
  pack("-G TZST");
  outputOf(
      fmt::format("mkdir 'my tools' && cd 'my tools' && {} -E tar xf ../*.tar.zst && mv * moved",
                  shellLine({tools / "cmake"})));
  expectOnlyOurFiles("my tools/moved");
  EXPECT_EQ(outputOf(R"sh(cd 'my tools/moved/share/doc/cureduce' && test -f README.md &&
      grep -roP --include='*.md' '\]\(\K[^)#:]+(?=[)#])' | while IFS=: read page link; do
        test -e "$(dirname $page)/$link" || echo "$page has the dead link $link"; done)sh"),
            "");
  EXPECT_THAT(outputOf("ls 'my tools'/moved/share/doc/cureduce/third-party"),
              AllOf(HasSubstr("llvm"), HasSubstr("fmt"), HasSubstr("toml"), HasSubstr("sqlite")));
  EXPECT_THAT(outputOf("env -u LD_LIBRARY_PATH ldd 'my tools/moved/bin/cureduce'"),
              AllOf(HasSubstr("moved/bin/../lib/cureduce/libfmt"), Not(HasSubstr("LLVM")),
                    Not(HasSubstr("clang")), Not(HasSubstr("libnv")), Not(HasSubstr("libcuda"))));
  // Nothing may need a later glibc, or lead back to the build.
  const std::string dynamic =
      outputOf(shellLine({tools / "llvm-readelf"}) +
               " --dynamic --version-info */moved/bin/cureduce */moved/lib/cureduce/*");
  EXPECT_THAT(dynamic, AllOf(HasSubstr("GLIBC_2.2.5"), Not(HasSubstr("build/env")),
                             Not(testing::ContainsRegex("GLIBC_2\\.(29|[3-9][0-9])"))));
  EXPECT_THAT(outputOf("ln -s 'my tools/moved/bin/cureduce' link && ./link reduce --no-ticket "
                       "'my tools/moved/share/doc/cureduce/examples/dither'"),
              AllOf(HasSubstr("__mul24"), HasSubstr("miscompile: ")));
}

TEST_F(Packages, TheDebDependsOnlyOnTheSystemsLibrariesAndHoldsNothingOfNvidias) {
  pack("-G DEB -D CPACK_DEBIAN_COMPRESSION_TYPE=zstd");
  EXPECT_EQ(outputOf("dpkg-deb --field *.deb Version"), fmt::format("{}\n", releaseVersion));
  EXPECT_EQ(outputOf("dpkg-deb --field *.deb Depends"), "libc6 (>= 2.28)\n");
  outputOf("dpkg-deb --extract *.deb root");
  expectOnlyOurFiles("root/usr");
  for (const char* file :
       {"doc/cureduce/copyright", "man/man1/cureduce.1.gz", "zsh/vendor-completions/_cureduce",
        "bash-completion/completions/cureduce"})
    EXPECT_TRUE(fs::exists(playground / "root/usr/share" / file)) << file;
}

TEST_F(Packages, TheWheelInstallsTheProgram) {
  outputOf(
      fmt::format("here=$PWD && cd {} && build/python/bin/hatchling build -t wheel -d \"$here\"",
                  shellLine({fs::current_path()})));
  outputOf(shellLine({tools / "python"}) +
           " -m pip install --no-index --prefix venv *manylinux_2_28*.whl");
  EXPECT_THAT(outputOf("venv/bin/cureduce check venv/share/doc/cureduce/examples/dither || true"),
              HasSubstr("miscompile: "));
}

TEST_F(Packages, TheToolkitInstallerTakesTheReleaseOfAnOlderDriver) {
  fs::create_directory(playground / "bin");
  writeFile(playground / "bin/python3", "#!/bin/sh\necho \"$*\"");
  writeFile(playground / "bin/nvidia-smi",
            "#!/bin/sh\necho '| Driver Version: 550.54   CUDA Version: 12.4  |'");
  EXPECT_THAT(outputOf("chmod +x bin/* && PATH=$PWD/bin:$PATH cureduce-install-toolkit"),
              HasSubstr("nvcc]>=12,<12.5"));
}

/// Its pip makes a root of the default toolkit's files, laid out as the wheels are.
TEST_F(Packages, TheToolkitInstallerFillsTheRootThatDoctorNames) {
  const Toolkit real = findToolkit();
  fs::create_directory(playground / "bin");
  writeFile(playground / "bin/python3",
            fmt::format(R"(#!/bin/sh
[ "$1" = -m ] || exit 0
until [ "$1" = --target ]; do shift; done
mkdir -p "$2/nvidia/cu13/lib" && cd "$2/nvidia/cu13" && ln -s {} . && ln -s {} lib/libnvrtc.so.13)",
                        shellLine({real.includeFolder(), real.root + "/nvvm"}),
                        shellLine({real.nvrtcLibrary})));
  fs::permissions(playground / "bin/python3", fs::perms::owner_all);
  const std::string report = outputOf(R"sh(export HOME="$PWD/my home" PATH=$PWD/bin:$PATH
eval "$(cureduce doctor --toolkit bin | grep -A1 '^To get toolkit' | tail -1)" && cureduce doctor)sh");
  EXPECT_THAT(report, HasSubstr("my home/.local/share/cureduce/nvidia/cu13/lib64/libnvrtc.so.13"));
}

} // namespace
} // namespace cureduce
