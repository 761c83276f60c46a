#include <cuda.h>
#include <cuda/barrier>

namespace tma = cuda::device::experimental;

// Adds one to a tile that hangs over the edge.
__global__ void add_one(const __grid_constant__ CUtensorMap map, int x, int y) {
  __shared__ alignas(128) int tile[8][16];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0) {
    init(&barrier, blockDim.x);
    tma::fence_proxy_async_shared_cta();
  }
  __syncthreads();
  if (threadIdx.x == 0) tma::cp_async_bulk_tensor_2d_global_to_shared(tile, &map, x, y, barrier);
  barrier.wait(threadIdx.x == 0 ? cuda::device::barrier_arrive_tx(barrier, 1, sizeof tile) : barrier.arrive());
  tile[threadIdx.x / 16][threadIdx.x % 16] += 1;
  tma::fence_proxy_async_shared_cta();
  __syncthreads();
  if (threadIdx.x == 0) {
    tma::cp_async_bulk_tensor_2d_shared_to_global(&map, x, y, tile);
    tma::cp_async_bulk_commit_group();
    tma::cp_async_bulk_wait_group_read<0>();
  }
}
