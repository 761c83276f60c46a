// --- Masks: may not name lanes that go on without them
// fails: block = 64, n = 16
__global__ void k(int* out, int n) {
  if (threadIdx.x < n)
    n = __any_sync(~0u, n); // expect: warp-mask "the lanes 0xffff0000 go on"
  out[threadIdx.x] = n;
}

// ---
// fails: block = 64, n = 16
__global__ void k(int* out, int n) {
  out[threadIdx.x] = threadIdx.x < n ? __any_sync(~0u, n) : 0; // expect: warp-mask "go on"
}

// ---
// fails: block = 64, n = 16
__global__ void k(int* out, int n) {
  out[threadIdx.x] = threadIdx.x < n && __any_sync(~0u, n); // expect: warp-mask "go on"
}

// ---
// passes: block = 64, n = 16
__global__ void k(int* out, int n) {
  if (threadIdx.x < n)
    n = __any_sync(0xffff, n);
  out[threadIdx.x] = n;
}

// ---
// passes: block = 64, n = 16
__global__ void k(int* out, int n) {
  if (threadIdx.x >= n)
    return;
  out[threadIdx.x] = __any_sync(~0u, n);
}

// --- Shuffles: need a width that is a power of two
// fails: n = 0
// passes: n = 1
// passes: n = 8
// passes: n = 32
__global__ void k(int* out, int n) {
  *out = __shfl_sync(1, 7, 0, n); // expect: warp-mask "width is 0"
}

// ---
// fails: n = 6
__global__ void k(int* out, int n) {
  *out = __shfl_sync(1, 7, 0, n); // expect: warp-mask "width is 6"
}

// ---
// fails: n = 64
__global__ void k(int* out, int n) {
  *out = __shfl_sync(1, 7, 0, n); // expect: warp-mask "width is 64"
}

// --- Masks: may name lanes that come from another place
// passes: block = 64, n = 16
__device__ void meet(bool now) {
  if (now)
    __syncwarp();
}
__global__ void k(int* out, int n) {
  int t = threadIdx.x % 32;
  meet(t < n);
  meet(t >= n);
  out[threadIdx.x] = 1;
}

// ---
// fails: block = 64, n = 16
__device__ void meet(bool now) {
  if (now)
    __syncwarp(); // expect: warp-mask "go on"
}
__global__ void k(int* out, int n) {
  int t = threadIdx.x % 32;
  meet(true);
  meet(t < n);
  out[threadIdx.x] = 1;
}

// --- The modifier .sync may follow the mode, as it does in CUB
// passes: block = 64, n = 16
__global__ void k(int* out, int n) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.ballot.sync.b32 %0, p, -1; }" : "+r"(n));
  asm volatile("shfl.idx.sync.b32 %0, %0, 0, 31, -1;" : "+r"(n));
  out[threadIdx.x] = n;
}

// --- Lanes: may meet from three places, and then pass the others' places
// passes: block = 32
__global__ void k(int* out, int n) {
  const int t = threadIdx.x;
  if (t < 8)
    __syncwarp();
  if (t >= 8 && t < 16)
    __syncwarp();
  if (t >= 16)
    __syncwarp();
  out[t] = 1;
}

// --- A labelled partition: may have the last lane as a leader
// passes: block = 32
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int* out, int n) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  out[threadIdx.x] = cg::labeled_partition(warp, int(threadIdx.x == 31)).meta_group_rank();
}

// --- Fragments: need one matrix for the whole warp
// fails: block = 32, n = 16
// passes: block = 32, n = 32
#include <mma.h>
using namespace nvcuda;
__global__ void k(int* out, int n) {
  __shared__ alignas(32) int tiles[512];
  for (int i = threadIdx.x; i < 512; i += 32)
    tiles[i] = i;
  __syncwarp();
  wmma::fragment<wmma::accumulator, 16, 16, 16, int> sums;
  const int* tile = tiles + threadIdx.x / n * 256;
  wmma::load_matrix_sync(sums, tile, 16, wmma::mem_row_major); // expect: assumption "than lane 0"
  out[threadIdx.x] = sums.num_elements;
}
