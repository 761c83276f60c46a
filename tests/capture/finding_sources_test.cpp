// Programs whose sources and flags the user does not name.

#include "tests/capture/support.h"
#include "toolkit/toolkit.h"

namespace cureduce {
namespace {

using testing::HasSubstr;
using testing::Not;

class FindingSources : public CaptureTest {
protected:
  /// The case of the stand-in's first launch, where a copy of that program lies in `build`.
  std::string caseAfter(const std::string& setUp) const {
    const Invocation run = playground.shell(
        fmt::format("set -e; PATH={}:$PATH; mkdir build; cp '{}' k.cu; cp $(which "
                    "stand_in_program) build/app\n{}\n"
                    "cureduce capture -o case --launch 1 -- build/app start add",
                    fs::path(findToolkit().ptxas).parent_path().string(), kernels.string(), setUp));
    EXPECT_EQ(run.status, 0) << run.err;
    return run.status == 0 ? readFile(playground / "case/case.toml") : "";
  }
};

TEST_F(FindingSources, TheCompilationDatabaseNamesTheObjectThatHasTheKernel) {
  writeFile(playground / "compile_commands.json", R"([
{"directory": "build", "file": "../other.cu", "command": "nvcc -DOTHER -c ../other.cu -o other.o"},
{"directory": "build", "file": "../k.cu", "command": "nvcc -DFOUND -c ../k.cu -o k.o"}])");
  EXPECT_THAT(caseAfter("cp k.cu other.cu; echo > build/other.o; cp build/app build/k.o"),
              testing::AllOf(HasSubstr("/k.cu\""), HasSubstr("-DFOUND"), Not(HasSubstr("OTHER"))));
}

TEST_F(FindingSources, ACommandThatNamesNoObjectWritesOneWithTheNameOfItsSource) {
  writeFile(playground / "compile_commands.json",
            R"([{"directory": "build", "file": "../k.cu", "command": "nvcc -DFOUND -c ../k.cu"}])");
  EXPECT_THAT(caseAfter("cp build/app build/k.o"), HasSubstr("-DFOUND"));
}

TEST_F(FindingSources, NinjaTellsTheCommandsAndTheUnitsThatAreLinked) {
  writeFile(playground / "rules", R"(rule cuda
  command = nvcc -dc -DFOUND $in -o $out
build k.o: cuda ../k.cu
build part.o: cuda ../part.cu
build unlinked.o: cuda ../unlinked.cu
)");
  EXPECT_THAT(
      caseAfter(
          "mv rules build/build.ninja; cp build/app build/k.o; echo _7_part_cu_ >> build/app\n"
          "echo '__device__ int part() { return 1; }' > part.cu"),
      testing::AllOf(testing::ContainsRegex("source = \\[.*/k.cu\", .*/part.cu\"]"),
                     HasSubstr("-DFOUND")));
}

TEST_F(FindingSources, LineTablesCountWhereTheSourceGivesTheProgramsPtx) {
  const std::string build =
      "export STAND_IN_IMAGE=image; nvcc -arch=sm_90 -lineinfo -fatbin k.cu -o image";
  EXPECT_THAT(caseAfter(build), HasSubstr("/k.cu\""));
  playground.shell("rm -r build case");
  EXPECT_THAT(caseAfter(build + "; echo '__global__ void added(int* p) { *p = 1; }' >> k.cu"),
              HasSubstr("kernel.ptx"));
}

TEST_F(FindingSources, SoDoesASourceWithTheProgramsName) {
  EXPECT_THAT(caseAfter("mv k.cu build/app.cu; export STAND_IN_IMAGE=image; "
                        "nvcc -arch=sm_90 -fatbin build/app.cu -o image"),
              HasSubstr("/app.cu\""));
}

TEST_F(FindingSources, TheProgramsLimitsAreTheCases) {
  capture("--launch 1", "start add", "STAND_IN_STACK_BYTES=4096 STAND_IN_HEAP_BYTES=16777216");
  EXPECT_THAT(readFile(playground / "case/case.toml"),
              HasSubstr("stack_bytes = 4096\nheap_bytes = 16777216\n"));
}

} // namespace
} // namespace cureduce
