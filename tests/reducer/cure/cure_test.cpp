#include "reducer/cure/cure.h"

#include "oracle/trial/trial.h"
#include "tests/reducer/cure/faulty_kernel.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce {
namespace {

class Cures : public FaultyKernel {
protected:
  std::optional<Cure> cureOf(const LoadedCase& loaded) const {
    const Trial trial(workers(), loaded.kernelCase, loaded.context.maxSteps);
    EXPECT_FALSE(trial.reference().findings.empty());
    return findCure(workers(), loaded, trial.reference(), 1);
  }

  /// A line of `diff` that starts with `-` is only in the faulty kernel, and one that starts with
  /// `+` only in the patched one.
  void expectCure(llvm::StringRef diff, unsigned blocks = 1, unsigned threads = 64) const {
    const auto without = [&](char sign) {
      std::string text;
      for (const llvm::StringRef line : llvm::split(diff.trim('\n'), '\n'))
        if (!line.starts_with(sign))
          text += line.substr(1).str() + "\n";
      return text;
    };
    const std::optional<Cure> cure = cureOf(load(without('+'), blocks, threads));
    ASSERT_TRUE(cure);
    EXPECT_EQ(readFile(playground / "case/kernel.cu"), without('+'));
    EXPECT_TRUE(cure.value().findingsLeft.empty());
    writeFile(playground / "cure.patch", cure.value().patch);
    EXPECT_EQ(playground.shell("cd case && git apply ../cure.patch").err, "");
    EXPECT_EQ(readFile(playground / "case/kernel.cu"), without('-'));
  }
};

TEST_F(Cures, PutABarrierAtTheEndOfALoopAndKeepCommentsAndMacros) {
  expectCure(R"(
 #define LAST 63
 __global__ void k(int* out) {
   __shared__ int s[LAST + 1];
   for (int i = 0; i < 2; ++i) {
     s[threadIdx.x] = i;
     __syncthreads();
     out[threadIdx.x] += s[LAST - threadIdx.x]; // mirrored
+    __syncthreads();
   }
 })");
}

TEST_F(Cures, AddUpAndGoOutsideAConditionAndAHelper) {
  expectCure(R"(
 __device__ void fill(int* s) { s[threadIdx.x] = 1; }
 __global__ void k(int* out) {
   __shared__ int s[128];
   fill(s);
+  __syncthreads();
   // A tree.
-  for (int gap = 64; gap > 0; gap /= 2)
+  for (int gap = 64; gap > 0; gap /= 2) {
     if (threadIdx.x < gap)
       s[threadIdx.x] += s[threadIdx.x + gap];
+    __syncthreads();
+  }
 })",
             1, 128);
}

TEST_F(Cures, MakeAnUpdateAtomic) {
  expectCure(R"(
 __global__ void k(int* out) {
-  out[threadIdx.x % 4]++;
+  atomicAdd(&out[threadIdx.x % 4], 1);
 })");
}

TEST_F(Cures, WidenAScope) {
  expectCure(R"(
 __global__ void k(int* out) {
-  atomicAdd_block(out, 1);
+  atomicAdd(out, 1);
 })",
             2, 1);
}

TEST_F(Cures, AddTheFenceBeforeAFlag) {
  expectCure(R"(
 __global__ void k(int* out) {
   if (blockIdx.x == 0) {
     out[1] = 7;
+    __threadfence();
     atomicExch(out, 1);
   } else {
     while (atomicAdd(out, 0) == 0) {}
     __threadfence();
     out[2] = out[1];
   }
 })",
             2, 1);
}

TEST_F(Cures, StartOnlyTheVariableThatIsUnset) {
  expectCure(R"(
 __global__ void k(int* out) {
-  int copy[2], sums[2];
+  int copy[2], sums[2] = {};
   for (int i = 0; i < 2; ++i) copy[i] = sums[i] + i;
   *out = copy[1];
 })",
             1, 1);
}

TEST_F(Cures, AreNotOfferedWhereNoRepairHelps) {
  EXPECT_FALSE(cureOf(load("__global__ void k(int* out) { *out = threadIdx.x; }")));
}

TEST_F(Cures, LeaveAnInstalledLibraryAlone) {
  fs::create_directories(playground / "site-packages");
  writeFile(playground / "site-packages/sum.h", "__device__ int sum() { int s; return s; }\n");
  EXPECT_FALSE(cureOf(load("#include \"../site-packages/sum.h\"\n"
                           "__global__ void k(int* out) { *out = sum(); }")));
}

TEST_F(Cures, AreShownByCheckAndWrittenByReduce) {
  load("__global__ void k(int* out) {\n  int sum;\n  *out = sum;\n}\n", 1, 1);
  const std::string line = "+  int sum = 0;\n";
  EXPECT_THAT(playground.shell("cureduce check case").out, testing::HasSubstr(line));
  const nlohmann::json cure =
      playground.shell("cureduce reduce case --own-fault --no-ticket -j1 -o small --json")
          .json()["cure"];
  EXPECT_EQ(cure["changes"][0]["line"], 2);
  EXPECT_THAT(cure["patch"].get<std::string>(), testing::HasSubstr(line));
  EXPECT_EQ(readFile(playground / "small/cure.patch"), cure["patch"].get<std::string>());
}

} // namespace
} // namespace cureduce
