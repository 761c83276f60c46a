#include "tests/transforms/harness.h"

#include <gtest/gtest.h>

namespace cureduce::transforms::test {
namespace {

TEST(FoldBuiltin, UsesWhatTheLaunchFixes) {
  Example example(inKernel("out[threadIdx.x] = blockDim.x; out[blockIdx.y] = 1;"));
  example.kernelCase.launch.block = {32};
  expectResults("fold-builtin", example,
                {inKernel("out[threadIdx.x] = 32; out[blockIdx.y] = 1;"),
                 inKernel("out[threadIdx.x] = blockDim.x; out[0] = 1;")});
  expectBodies("fold-builtin", "uint3 other{}; *out = other.x;", {});
}

TEST(DropQualifier, DropsAllOfAKindAndThenEach) {
  expectResults(
      "drop-qualifier",
      "__global__ void __launch_bounds__(32, 1) k(int* __restrict__ p, int* __restrict__ q) {}",
      {"__global__ void __launch_bounds__(32, 1) k(int* p, int* q) {}",
       "__global__ void k(int* __restrict__ p, int* __restrict__ q) {}",
       "__global__ void __launch_bounds__(32, 1) k(int* p, int* __restrict__ q) {}",
       "__global__ void __launch_bounds__(32, 1) k(int* __restrict__ p, int* q) {}"});
}

TEST(DropQualifier, LeavesAsmVolatile) {
  expectBodies("drop-qualifier", R"(asm volatile("exit;");)", {});
}

TEST(DropBarriers, DropsAllAtOnce) {
  expectBodies("drop-barriers", "__syncthreads(); *out = a; if (b) __syncwarp();",
               {"*out = a; if (b);"});
  expectBodies("drop-barriers", "*out = a;", {});
}

TEST(SimplifyIntrinsic, LeavesPlainCode) {
  expectBodies("simplify-intrinsic", "atomicAdd(&out[a], 1);", {"out[a] += 1;"});
  expectBodies("simplify-intrinsic", "a = atomicMax(out, b);", {"a = *out;"});
  expectBodies("simplify-intrinsic", "a = __ldg(out + 1);", {"a = *(out + 1);"});
  expectBodies("simplify-intrinsic", "a *= __shfl_xor_sync(~0u, a + b, 1);", {"a *= a + b;"});
  expectBodies("simplify-intrinsic", "a = __ballot_sync(~0u, b);", {"a = !!b;"});
  expectBodies("simplify-intrinsic", "a = __popc(b);", {});
}

TEST(DropAsm, GivesOutputsAValue) {
  expectBodies("drop-asm", R"(asm("mov.u32 %0, %1;" : "=r"(a) : "r"(b + 1));)",
               {"a = b + 1;", "a = 0;"});
  expectBodies("drop-asm", R"(asm("not.b32 %0, %0;" : "+r"(a));)", {""});
  expectBodies("drop-asm", "a = b;", {});
}

TEST(DropInstruction, KeepsScopesDeclarationsAndClobbers) {
  expectBodies(
      "drop-instruction",
      R"(asm volatile("{ .reg .u32 t; not.b32 %0, %0; " "add.u32 %0, %0, %1; }" : "+r"(a) : "r"(b) : "memory");)",
      {R"(asm volatile("{" ".reg .u32 t;" "add.u32 %0, %0, %1;" "}" : "+r"(a) : "r"(b) : "memory");)",
       R"(asm volatile("{" ".reg .u32 t;" "not.b32 %0, %0;" "}" : "+r"(a) : : "memory");)"});
  expectBodies("drop-instruction", R"(asm("not.b32 %0, %0;" : "+r"(a));)", {});
}

TEST(InsideAsm, DeadInstructionsLabelsAndRegistersGo) {
  expectBodies(
      "clean-asm",
      R"(asm("{ .reg .b32 t, u; .reg .pred p; L: mov.b32 t, %%clock; not.b32 u, %1; neg.s32 %0, t; }" : "=r"(a) : "r"(b));)",
      {R"(asm("{" ".reg .b32 t, u;" ".reg .pred p;" "L:" "mov.b32 t, %%clock;" "neg.s32 %0, t;" "}" : "=r"(a) :);)",
       R"(asm("{" ".reg .b32 t, u;" "mov.b32 t, %%clock;" "not.b32 u, %1;" "neg.s32 %0, t;" "}" : "=r"(a) : "r"(b));)"});
  expectBodies("clean-asm", R"(asm("}");)", {});
}

TEST(InsideAsm, AValueIsReplacedByItsOperand) {
  expectBody("simplify-asm",
             R"(asm("{ .reg .b32 t; not.b32 t, %1; neg.s32 %0, t; }" : "=r"(a) : "r"(b));)",
             R"(asm("{" ".reg .b32 t;" "neg.s32 %0, %1;" "}" : "=r"(a) : "r"(b));)");
}

TEST(InsideAsm, EachInstructionGetsALine) {
  expectBodies(
      "split-asm",
      R"(asm("fence.proxy.async.shared::cta; L%=:\tmov.b64 {%0, _},\n 1; // a; b" : "=r"(a));)",
      {R"(asm("fence.proxy.async.shared::cta;" "L%=:" "mov.b64 {%0, _},\n" "1;" "// a; b\n" : "=r"(a));)"});
  expectBodies("split-asm", R"(asm("not.b32 %0, %0;" "neg.s32 %0, %0;" : "+r"(a));)", {});
}

} // namespace
} // namespace cureduce::transforms::test
