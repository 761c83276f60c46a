#include "tests/helpers/playground.h"
#include "toolkit/toolkit.h"

namespace cureduce {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

class Doctor : public testing::Test {
protected:
  /// Its parts, by name.
  std::map<std::string, nlohmann::json> process(const std::string& line, int status) const {
    const Invocation doctor = playground.shell(line + " --json");
    EXPECT_EQ(doctor.status, status) << doctor.out << doctor.err;
    const nlohmann::json report = doctor.json();
    EXPECT_EQ(report["ready"], status == 0);
    std::map<std::string, nlohmann::json> parts;
    for (const nlohmann::json& part : report["parts"]) {
      EXPECT_NE(part["needed_for"], "");
      EXPECT_EQ(part["remedy"].get<std::string>().empty(), part["found"]) << part;
      parts.emplace(part["name"], part);
    }
    return parts;
  }

  /// The default toolkit with only these of its folders.
  void addPartialRoot(const std::vector<std::string>& folders) const {
    fs::create_directories(playground / "cuda");
    for (const std::string& folder : folders)
      fs::create_symlink(fs::path(findToolkit().root) / folder, playground / "cuda" / folder);
  }

  const Playground playground;
};

TEST_F(Doctor, IsContentWithoutAGpuUnlessOneIsAskedFor) {
  auto parts = process("cureduce doctor", 0);
  EXPECT_THAT(parts["nvrtc"]["detail"], HasSubstr(findToolkit().nvrtcLibrary));
  EXPECT_EQ(parts["gpu"]["found"], false);
  EXPECT_EQ(process("cureduce doctor --device gpu", 3)["gpu"]["required"], true);
}

TEST_F(Doctor, NamesEachPartThatARootLacks) {
  addPartialRoot({"include"});
  auto parts = process("cureduce doctor --toolkit cuda", 3);
  EXPECT_EQ(parts["headers"]["found"], true);
  for (const char* name : {"nvrtc", "libdevice", "nvcc", "cupti"}) {
    EXPECT_EQ(parts[name]["detail"], "not in cuda");
    EXPECT_THAT(parts[name]["remedy"], HasSubstr("cureduce-install-toolkit && export CUDA_HOME="));
  }
}

TEST_F(Doctor, PrintsOneCommandForAllThatItGets) {
  addPartialRoot({"include", "nvvm"});
  const Invocation doctor = playground.shell("cureduce doctor --toolkit cuda");
  EXPECT_THAT(doctor.out,
              testing::ContainsRegex("To get toolkit, nvrtc, nvcc, [a-z, ]*cupti:\n  "));
  EXPECT_THAT(doctor.out, EndsWith("cureduce cannot work here yet.\n"));
}

TEST_F(Doctor, NamesThePackageOfEachMissingProgram) {
  auto parts = process(fmt::format("mkdir bin; ln -s /bin/false bin/apt-get; CUDA_HOME='{}' "
                                   "PATH=$PWD/bin '{}' doctor",
                                   findToolkit().root, builtFile("cureduce").string()),
                       0);
  EXPECT_THAT(parts["host compiler"]["remedy"], EndsWith("apt-get install g++"));
  EXPECT_THAT(parts["sbatch"]["remedy"], EndsWith("apt-get install slurm-client"));
}

TEST_F(Doctor, RefusesALibraryThatIsNoNvrtcAndADatabaseThatCannotBeMade) {
  auto parts = process("touch nvrtc.so; cureduce doctor --toolkit nvrtc.so --db nvrtc.so/h.db", 3);
  EXPECT_EQ(parts["nvrtc"]["found"], false);
  EXPECT_EQ(parts["database"]["found"], false);
}

} // namespace
} // namespace cureduce
