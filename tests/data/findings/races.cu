// --- Races: an acquire needs the order that it names
// fails: block = 64, n = 0
// passes: block = 64, n = 1
__global__ void k(int* out, int n) {
  if (threadIdx.x == 0) {
    out[1] = 7;
    __nv_atomic_store_n(out, 1, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK);
  } else if (threadIdx.x == 32) {
    while (__nv_atomic_load_n(out, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE) == 0) {}
    if (n)
      __nv_atomic_thread_fence(__NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_BLOCK);
    out[2] = out[1]; // expect: race "reads offset 4"
  }
}

// --- Races: a release update serves only its own address
// fails: block = 64, n = 3
// passes: block = 64, n = 0
__global__ void k(int* out, int n) {
  if (threadIdx.x == 0) {
    out[1] = 7;
    __nv_atomic_fetch_sub(out + n, 1, __NV_ATOMIC_RELEASE);
    __nv_atomic_or(out, 8, __NV_ATOMIC_RELAXED);
  } else if (threadIdx.x == 32) {
    for (int old = 0; __nv_atomic_compare_exchange_n(out, &old, 0, false, __NV_ATOMIC_ACQUIRE, 0);) {}
    out[2] = out[1]; // expect: race "reads offset 4"
  }
}

// --- Races: atomicCAS has no fence of its own
// fails: block = 64, n = 0
// passes: block = 64, n = 1
__global__ void k(int* out, int n) {
  if (threadIdx.x % 32 != 0) return;
  while (atomicCAS(out, 0, 1) != 0) {}
  out[1] += 1; // expect: race "with nothing to order it"
  if (n)
    __threadfence();
  atomicCAS(out, 1, 0);
}

// --- Races: a narrow atomic leaves its neighbours alone
// passes: block = 31, n = 0
// fails: block = 31, n = 1
#include <cuda/atomic>
__global__ void k(int* out, int n) {
  __shared__ signed char bytes[31];
  __shared__ unsigned short halves[31];
  const unsigned t = threadIdx.x;
  bytes[t] = halves[t] = 5;
  if (t % 2 == 0) {
    cuda::atomic_ref<signed char> byte(bytes[t]);
    byte.fetch_min(-3);
    assert(byte.load() == -3);
    assert(atomicCAS(&halves[t], 5, 6) == 5);
    assert(cuda::atomic_ref<unsigned short>(halves[t]).fetch_add(1) == 6 && halves[t] == 7);
  } else {
    bytes[t] = halves[t] = 9;
  }
  if (n)
    out[t] = bytes[t & 30]; // expect: race "of `bytes`"
}

// --- A ticket: does not order the atomics before it without a fence
// fails: grid = 8, block = 16
__global__ void k(int* out, int n) {
  __shared__ int ticket;
  atomicAdd(&out[1 + threadIdx.x], 1);
  __syncthreads();
  if (threadIdx.x == 0)
    ticket = atomicAdd(out, 1);
  __syncthreads();
  if (ticket == gridDim.x - 1)
    out[32 + threadIdx.x] = out[1 + threadIdx.x]; // expect: race "in another order"
}

// --- Races: are not in what tiles of several warps exchange
// passes: block = 128
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
__global__ void k(int* out, int n) {
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  const int sum = cg::reduce(tile, int(threadIdx.x), cg::plus<int>());
  const int most = cg::reduce(tile, sum + tile.shfl(n, 5), cg::greater<int>());
  if (tile.any(most) && tile.thread_rank() == 0)
    out[tile.meta_group_rank()] = most;
}

// --- Races: in a tile of several warps need its sync, and no more
// fails: block = 128, n = 0
// passes: block = 128, n = 1
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int* out, int n) {
  __shared__ int slots[128];
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  slots[threadIdx.x] = n;
  if (n)
    tile.sync();
  if (tile.thread_rank() == 63)
    out[tile.meta_group_rank()] = slots[threadIdx.x - 63]; // expect: race
}

// --- Races: with `memcpy_async` need a barrier, and no proxy fence
// fails: block = 64, n = 0
// passes: block = 64, n = 1
#include <cuda/barrier>
__global__ void k(int* out, int n) {
  __shared__ alignas(16) int tile[16];
  __shared__ cuda::barrier<cuda::thread_scope_block> full;
  if (threadIdx.x == 0)
    init(&full, 64);
  __syncthreads();
  int sum = 0;
  for (int i = 0; i < 3; ++i) {
    if (threadIdx.x == 0)
      cuda::memcpy_async(tile, out + 16 * i, cuda::aligned_size_t<16>(64), full); // expect: race
    full.arrive_and_wait();
    sum += tile[threadIdx.x % 16];
    if (n)
      __syncthreads();
  }
  if (threadIdx.x == 0)
    out[63] = sum;
}
