#include <cooperative_groups.h>
namespace cg = cooperative_groups;

// Each block of a cluster holds 16 of the bins.
__global__ void histogram(const int* in, int* out) {
  __shared__ int bins[16];
  const cg::cluster_group cluster = cg::this_cluster();
  if (threadIdx.x < 16) bins[threadIdx.x] = 0;
  cluster.sync();
  const int bin = in[blockIdx.x * blockDim.x + threadIdx.x];
  atomicAdd(cluster.map_shared_rank(bins, bin / 16) + bin % 16, 1);
  cluster.sync();
  if (threadIdx.x < 16) atomicAdd(&out[cluster.block_rank() * 16 + threadIdx.x], bins[threadIdx.x]);
}
