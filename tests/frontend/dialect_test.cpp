#include "tests/frontend/support.h"

#include <llvm/IR/Module.h>

namespace cureduce {
namespace {

using testing::IsEmpty;

/// The functions that the kernel calls, and that neither libdevice nor the device provides.
std::vector<std::string> missingFunctions(const std::string& text) {
  const Unit unit = sharedFrontend().parse(caseOf(text), Emit::Ir);
  std::vector<std::string> missing;
  for (const llvm::Function& function : unit.ir())
    if (const llvm::StringRef name = function.getName();
        function.isDeclaration() && !function.isIntrinsic() && !function.use_empty() &&
        !name.starts_with("__nv") && !name.starts_with("__ubsan") &&
        !llvm::is_contained({"malloc", "free", "vprintf", "__assertfail"}, name))
      missing.push_back(name.str());
  return missing;
}

class Dialect : public testing::TestWithParam<const char*> {};

TEST_P(Dialect, CompilesWithEitherLibrary) {
  for (const char* include : {"", "#include <cstdint>\n"})
    EXPECT_THAT(missingFunctions(include + std::string(GetParam())), IsEmpty()) << include;
}

INSTANTIATE_TEST_SUITE_P(
    WhatNvccAccepts, Dialect,
    testing::Values(
        "__global__ void k(int* p) { if (*p) goto end; int x = 1; *p = x; end: ; }",
        "__global__ void k(int* p) { switch (*p) { case 0: int x = 1; *p = x; case 1: ; } }",
        "struct S { int x = 1; }; __shared__ S g;\n"
        "__global__ void k(int* p) { __shared__ S s, t[2]; *p = s.x + t[1].x + g.x; }",
        "__managed__ int m; __device__ __managed__ int n; __global__ void k() { m = n; }",
        "__global__ void k(float4* p, float* f) { __stcs(p, __ldlu(p + 1)); __stcg(f, 1); }",
        "__global__ void k(float* p) { *p = __tanhf(*p) + nanf(\"\") + nan(\"\"); }",

        "__global__ void k(unsigned* p) { unsigned e = __nv_atomic_load_n(p, __NV_ATOMIC_ACQUIRE);"
        "__nv_atomic_fetch_or(p, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK);"
        "__nv_atomic_compare_exchange_n(p, &e, 2, false, __NV_ATOMIC_SEQ_CST, 0); }",
        "__global__ void k(int** p) { *p = new int[3]; delete[] *p; delete new (*p) int; }",
        "__global__ void k(long* p) { assert(*p); printf(\"%ld\", *p); *p = clock(); }",
        "__global__ void k(int* p) { register int a[] = {1u << *p}; for (int i : {1, 2}) *p = "
        "a[0]; }",
        "__global__ void k(double* p) { *p = __signbit(*p) + scalbln(*p, 1L << 40); }",
        "static_assert(sizeof(cudaLaunchConfig_t::gridDim) == 12); __global__ void k() {}",
        "__global__ void k(int* p) { *p = p[0] < p[1] < p[2]; }",
        "__global__ void __maxnreg__(32) k(const __grid_constant__ int x) {}",
        "static_assert(char(-1) < 0 && sizeof(long) == 8 && sizeof(threadIdx) == 12 &&"
        "sizeof(sqrt(1.f)) == 4); __global__ void k(size_t) {}"));

TEST(Libraries, CompileForTheDevice) {
  EXPECT_THAT(missingFunctions(R"(#include <cooperative_groups.h>
    #include <cooperative_groups/reduce.h>
    #include <cub/block/block_scan.cuh>
    #include <cuda/std/array>
    #include <mma.h>
    namespace cg = cooperative_groups;
    using namespace nvcuda;
    __global__ void k(int* p, half* h, __nv_bfloat16* b, cudaTextureObject_t texture) {
      cuda::std::array<int, 2> a{*p, tex1Dfetch<int>(texture, 0)};
      __shared__ cub::BlockScan<int, 64>::TempStorage storage;
      cub::BlockScan<int, 64>(storage).ExclusiveSum(a[0], a[1]);
      *p = cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), a[1], cg::plus<int>());
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> fragment;
      wmma::load_matrix_sync(fragment, h, 16);
      *b = __float2bfloat16(fragment.x[0] * h[1]);
    })"),
              IsEmpty());
}

} // namespace
} // namespace cureduce
