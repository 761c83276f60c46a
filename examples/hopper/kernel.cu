// C = A * transpose(B), in the manner of Hopper's libraries. In each block, one warpgroup loads
// tiles and the other multiplies them. Two blocks form a cluster, and share their tiles of B.
#include <cuda.h>
#include <cuda_fp16.h>

constexpr int tile = 64;
constexpr int stages = 2;
constexpr int tileBytes = tile * tile * sizeof(half);

struct Shared {
  half a[stages][tile * tile];
  half b[stages][tile * tile];
  half c[tile * tile];
  unsigned long long full[stages], empty[stages];
};

__device__ unsigned at(const void* shared) { return __cvta_generic_to_shared(shared); }

__device__ void init(void* barrier, int arrivals) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(at(barrier)), "r"(arrivals) : "memory");
}

__device__ void expect(void* barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(at(barrier)), "r"(bytes) : "memory");
}

__device__ void arriveIn(int block, void* barrier) {
  asm volatile("{ .reg .b32 far; mapa.shared::cluster.u32 far, %0, %1;"
               "mbarrier.arrive.shared::cluster.b64 _, [far]; }" ::"r"(at(barrier)), "r"(block) : "memory");
}

__device__ void await(void* barrier, int parity) {
  asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1;"
               "@!p bra again; }" ::"r"(at(barrier)), "r"(parity) : "memory");
}

__device__ void load(void* to, const CUtensorMap& map, int x, int y, void* barrier, unsigned short blocks) {
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
               " [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(at(to)), "l"(&map), "r"(x), "r"(y), "r"(at(barrier)), "h"(blocks) : "memory");
}

__device__ void store(const CUtensorMap& map, int x, int y, const void* from) {
  asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
               "cp.async.bulk.commit_group;" ::"l"(&map), "r"(x), "r"(y), "r"(at(from)) : "memory");
}

// Rows of 128 swizzled bytes, in groups of eight.
__device__ unsigned long long describe(const half* matrix) {
  return 1ull << 62 | 64ull << 32 | (at(matrix) & 0x3ffff) >> 4;
}

#define EIGHT(d, i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3]), "+f"(d[i + 4]), "+f"(d[i + 5]), "+f"(d[i + 6]), "+f"(d[i + 7])

__device__ __forceinline__ void multiply(float (&d)[32], const half* a, const half* b) {
  asm volatile("wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {%0, %1, %2, %3, %4, %5, %6, %7,"
               "%8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23,"
               "%24, %25, %26, %27, %28, %29, %30, %31}, %32, %33, 1, 1, 1, 0, 0;"
               : EIGHT(d, 0), EIGHT(d, 8), EIGHT(d, 16), EIGHT(d, 24) : "l"(describe(a)), "l"(describe(b)) : "memory");
}

__device__ void meetCluster() { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory"); }
__device__ void meetConsumers() { asm volatile("bar.sync 1, 128;" ::: "memory"); }
__device__ void fenceProxies() { asm volatile("fence.proxy.async;" ::: "memory"); }

__global__ void __cluster_dims__(2) __launch_bounds__(256, 1)
gemm(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
     const __grid_constant__ CUtensorMap c, int depth) {
  __shared__ alignas(1024) Shared s;
  const int rank = blockIdx.x % 2, row = blockIdx.x * tile, column = blockIdx.y * tile;
  const int steps = depth / tile;
  if (threadIdx.x == 0) {
    for (int stage = 0; stage < stages; ++stage) {
      init(&s.full[stage], 1);
      init(&s.empty[stage], 2);
    }
    fenceProxies();
  }
  meetCluster(); // The barriers of both blocks are ready.

  if (threadIdx.x < 128) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    for (int step = 0; step < steps && threadIdx.x == 0; ++step) {
      const int stage = step % stages;
      await(&s.empty[stage], step / stages % 2 ^ 1);
      expect(&s.full[stage], 2 * tileBytes);
      load(s.a[stage], a, step * tile, row, &s.full[stage], 1 << rank);
      load(s.b[stage] + rank * 32 * tile, b, step * tile, column + rank * 32, &s.full[stage], 3);
    }
  } else {
    const int thread = threadIdx.x - 128;
    float sums[32] = {};
    for (int step = 0; step < steps; ++step) {
      const int stage = step % stages;
      await(&s.full[stage], step / stages % 2);
      asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
      for (int k = 0; k < tile; k += 16)
        multiply(sums, s.a[stage] + k, s.b[stage] + k);
      asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
      asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
      if (thread < 2)
        arriveIn(thread, &s.empty[stage]);
    }
#pragma unroll
    for (int i = 0; i < 32; ++i) {
      const int y = thread / 32 * 16 + thread % 32 / 4 + i / 2 % 2 * 8;
      s.c[y * tile + i / 4 * 8 + thread % 4 * 2 + i % 2] = __float2half(sums[i]);
    }
    fenceProxies(); // The copy may read what this thread has written.
    meetConsumers();
    if (thread == 0) {
      store(c, column, row, s.c);
      asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
    }
  }
  meetCluster(); // The other block may still arrive at this one's barriers.
}
