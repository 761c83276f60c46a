// The verdict is about the program that nvcc builds from the user's files, flags and environment.

#include "tests/helpers/playground.h"

namespace cureduce {
namespace {

using testing::HasSubstr;
using testing::Not;

class UsersProgram : public testing::Test {
protected:
  void addKernel(const std::string& source, const std::string& compile = "") const {
    playground.addCase("c", source,
                       "launch = { grid = 1, block = 1 }\nargs = { n = 5, out = { count = 2 } }\n"
                       "[compile]\n" +
                           compile);
  }

  const Playground playground;
};

TEST_F(UsersProgram, HasTheEnvironmentsFlagsAroundItsOwn) {
  addKernel("__global__ void k(int n, int* out) { out[0] = 100 * A + 10 * B + C; }",
            "flags = '-DB=2 -DC=2'");
  const Invocation run =
      playground.shell("export NVCC_PREPEND_FLAGS='-DA=1 -DB=1' NVCC_APPEND_FLAGS=-DC=3; "
                       "cureduce run --on reference c -o out; cureduce check c");
  EXPECT_EQ(readFile(playground / "out/out.bin").at(0), 123);
  EXPECT_THAT(run.err, HasSubstr("add these flags: -DA=1 -DB=1 -DC=3"));
  EXPECT_THAT(playground.shell("NVCC_APPEND_FLAGS=--fast cureduce check c").err,
              HasSubstr("NVCC_APPEND_FLAGS: unknown compiler flag '--fast'"));
}

TEST_F(UsersProgram, IsNotMiscompiledWhereTheEnvironmentAllowsFusing) {
  const std::string check = "NVCC_APPEND_FLAGS=--fmad=true cureduce check --json ";
  EXPECT_EQ(playground.shell(check + knownCase("blame/append_flags")).json()["verdict"],
            "rounding");
}

TEST_F(UsersProgram, MayGetNanForAPowerOfANegativeBaseWithFastMath) {
  addKernel("__global__ void k(int n, int* out) { out[0] = isnan(powf(-1.5f - n * n, 2.f)); }",
            "flags = '--use_fast_math'");
  EXPECT_EQ(playground.shell("cureduce check c --json").json()["verdict"], "rounding");
}

TEST_F(UsersProgram, MayGetAnySpaceForANullPointer) {
  addKernel("__global__ void k(int n, int* out) { *out = __isGlobal(n > 9 ? out : nullptr); }");
  EXPECT_THAT(playground.shell("cureduce check c --json").json()["verdict"],
              testing::AnyOf("agrees", "order-dependent"));
}

TEST_F(UsersProgram, GivesAResultThatHoldsTheEnvironmentOnce) {
  playground.addCase("c", "__global__ void k(int* a, int* b) { put(a); put(b); }",
                     "launch = { grid = 1, block = 1 }\n"
                     "args = { a = { count = 1 }, b = { within = 'a' } }\n");
  writeFile(playground / "put.h", "__device__ void put(int* p) { *p = 1; }\n");
  const std::string environment = "export NVCC_APPEND_FLAGS='--restrict -include put.h'; ";
  const Invocation reduce = playground.shell(
      environment + "cureduce reduce c -o out -j1 --own-fault --no-ticket --time-limit 0.01");
  ASSERT_EQ(reduce.status, 0) << reduce.err;
  EXPECT_THAT(readFile(playground / "out/repro.cu"), HasSubstr("--restrict"));
  for (const std::string& setting : {environment, std::string()})
    EXPECT_EQ(playground.shell(setting + "cureduce check --json out").json()["findings"][0]["kind"],
              "restrict");
}

TEST_F(UsersProgram, IsBuiltWithItsHostCompilerWhereTheMachineHasIt) {
  addKernel("__global__ void k(int n, int* out) { out[0] = OWN_COMPILER; }",
            "compiler = 'nvcc'\nflags = '-ccbin ./own-gcc -mno-such-switch'");
  writeFile(playground / "c/own-gcc", fmt::format("#!/bin/sh\necho \"$*\" >>{}\n"
                                                  "exec gcc -DOWN_COMPILER=1 \"$@\"\n",
                                                  (playground / "calls").string()));
  EXPECT_EQ(playground.shell("chmod +x c/own-gcc; cureduce check c").status, 0);
  EXPECT_THAT(readFile(playground / "calls"), HasSubstr("-D__CUDA_ARCH__=900"));

  const Invocation check = playground.shell("rm c/own-gcc; cureduce check c --flag=-DOWN_COMPILER");
  EXPECT_EQ(check.status, 0);
  EXPECT_THAT(check.out + check.err, HasSubstr("-ccbin is not on this machine"));
}

TEST_F(UsersProgram, IsToldOfAToolkitThatCannotBeUsed) {
  addKernel("__global__ void k(int n, int* out) {}");
  const std::string command = "cureduce run --on reference c -o out";
  EXPECT_THAT(playground.shell("CUDA_PATH=$PWD " + command).err, HasSubstr("CUDA_PATH leads to"));
  EXPECT_THAT(playground.shell(command).err, Not(HasSubstr("CUDA_PATH leads to")));
}

} // namespace
} // namespace cureduce
