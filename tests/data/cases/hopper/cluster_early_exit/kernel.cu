#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void __cluster_dims__(2) swap_blocks(int* out) {
  __shared__ int mine[32];
  mine[threadIdx.x] = blockIdx.x * 32 + threadIdx.x;
  cg::this_cluster().sync();
  out[blockIdx.x * 32 + threadIdx.x] = cg::this_cluster().map_shared_rank(mine, blockIdx.x ^ 1)[threadIdx.x];
}
