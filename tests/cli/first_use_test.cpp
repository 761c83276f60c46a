// The steps and the slips of someone who makes a first case.

#include "tests/helpers/playground.h"

namespace cureduce {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// The two calls of `sum` race.
constexpr const char* source = R"(#include "sum.h"
struct Sizes { int rows; float gain; };
template <class T> __global__ void scale(T* out, Sizes sizes) {
  const int first = sum(sizes.rows + threadIdx.x);
  out[threadIdx.x] = first + sum(first) * sizes.gain;
}
__global__ void other() {}
void launch(float* out) { scale<<<1, 32>>>(out, Sizes{}); }
)";

constexpr const char* header = R"(__device__ int sum(int v) {
  __shared__ int total;
  if (threadIdx.x == 0) total = v;
  __syncthreads();
  return total;
}
)";

class FirstUse : public testing::Test {
protected:
  FirstUse() {
    fs::create_directories(playground / "mine/include");
    writeFile(playground / "mine/scale.cu", source);
    writeFile(playground / "mine/include/sum.h", header);
  }

  Invocation run(const std::string& line) const { return playground.shell("cd mine; " + line); }

  Invocation afterInit(const std::string& line) const {
    return run("cureduce init scale.cu --flag=-Iinclude --kernel 'scale<float>' >/dev/null && " +
               line);
  }

  const Playground playground;
};

TEST_F(FirstUse, InitSaysHowToNameAnIncludeFolderAndWhichKernelsThereAre) {
  EXPECT_THAT(run("cureduce init scale.cu").err, HasSubstr("--flag=-IDIR"));
  EXPECT_THAT(run("cureduce init scale.cu --flag=-Iinclude").err,
              HasSubstr("`scale<float>`, `other`"));
}

TEST_F(FirstUse, AKernelMayBeNamedAsAProfilerPrintsIt) {
  EXPECT_EQ(run("cureduce init scale.cu --flag=-Iinclude --json --kernel 'void scale<float>(float "
                "*, Sizes)'")
                .json()["kernel"],
            "scale<float>");
}

TEST_F(FirstUse, ACaseFromInitMovesWithItsFolder) {
  EXPECT_EQ(afterInit("cd ..; mv mine moved; cureduce check --json moved").json()["verdict"],
            "undefined");
}

TEST_F(FirstUse, TheLaunchFromInitKeepsWithinLaunchBounds) {
  writeFile(playground / "mine/bounded.cu",
            "template <int N> __global__ void __launch_bounds__(N) k(int* out) {\n"
            "  out[threadIdx.x] = 1;\n}\n");
  for (const auto& [bound, threads] : {std::pair{8, 8}, {256, 32}, {0, 32}}) {
    const Invocation check = run(fmt::format("rm -f case.toml; cureduce init bounded.cu --kernel "
                                             "'k<{}>' && cureduce check . --toolkit $REAL_NVRTC",
                                             bound));
    EXPECT_EQ(check.status, 0) << check.out << check.err;
    EXPECT_THAT(check.err, HasSubstr("still the stand-in"));
    EXPECT_THAT(readFile(playground / "mine/case.toml"),
                HasSubstr(fmt::format("block = {} ", threads)));
  }
}

TEST_F(FirstUse, WhatWasNotFilledInIsNoted) {
  EXPECT_THAT(afterInit("sed -i /sizes.fields.gain/d case.toml; cureduce check .").err,
              AllOf(HasSubstr("no value for sizes.gain"), HasSubstr("still the stand-in")));
  EXPECT_THAT(run("sed -i 's/block = 32/block = 64/' case.toml; cureduce check .").err,
              Not(HasSubstr("stand-in")));
}

TEST_F(FirstUse, ASlipInTomlComesWithTheRightForm) {
  writeFile(playground / "mine/wrapped.toml", "[args]\nsizes = { rows = 1,\n gain = 2 }");
  EXPECT_THAT(run("cureduce check wrapped.toml").err, HasSubstr("braces must close on their line"));
  writeFile(playground / "mine/tuple.toml", "[launch]\ngrid = (8, 1, 1)");
  EXPECT_THAT(run("cureduce check tuple.toml").err, HasSubstr("lists in square brackets"));
}

TEST_F(FirstUse, ARaceIsShownOnceWithTheCallThatLedToIt) {
  const std::string said = afterInit("cureduce check .").out;
  EXPECT_THAT(said, HasSubstr("scale.cu:5: note: called from here"));
  EXPECT_EQ(llvm::StringRef(said).count("[race]"), 1U) << said;
}

TEST_F(FirstUse, AnOwnFaultIsReducedOnRequest) {
  const Invocation reduced = afterInit("cureduce reduce . --own-fault -j1 -o small --json");
  EXPECT_EQ(reduced.json()["verdict"], "undefined");
  EXPECT_LE(reduced.json()["tokens_after"], 60);
  EXPECT_THAT(readFile(playground / "mine/small/kernel.cu"), Not(HasSubstr(" int;")));
  EXPECT_THAT(readFile(playground / "mine/small/ticket.md"), Not(HasSubstr("To reproduce")));
}

TEST_F(FirstUse, ATicketWrittenAgainKeepsToItsOwnSourcesAndItsWorkaround) {
  for (const char* name : {"a", "b"})
    playground.addCase(name,
                       "__global__ void k(int a, int* out) {\n  *out = __mul24(a, a) >> 24;\n}\n",
                       "[launch]\ngrid = 1\nblock = 1\n[args]\na = 577090037\nout = { count = 1 }");
  const std::string ticket = "cureduce ticket a.reduced --toolkit $REAL_NVRTC";
  const Invocation first = playground.shell(
      "for c in a b; do cureduce reduce $c -j1 --toolkit $REAL_NVRTC >/dev/null; done; " + ticket);
  EXPECT_THAT(first.out, HasSubstr("workaround.patch avoids"));
  EXPECT_THAT(readFile(playground / "a.reduced/workaround.patch"),
              Not(HasSubstr((playground / "b").string())));

  const Invocation patched =
      playground.shell("(cd a; git apply ../a.reduced/workaround.patch); " + ticket);
  EXPECT_THAT(patched.err, HasSubstr("workaround.patch stays as it is"));
  EXPECT_THAT(patched.out, Not(HasSubstr("No workaround")));
  EXPECT_THAT(readFile(playground / "a.reduced/ticket.md"),
              HasSubstr("passed with a small change"));
}

} // namespace
} // namespace cureduce
