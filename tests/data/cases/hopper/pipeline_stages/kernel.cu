#include <cooperative_groups.h>
#include <cuda/pipeline>

__global__ void sum_tiles(const int* in, int tiles, int* out) {
  __shared__ alignas(16) int staged[2][64];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int used = 0, loaded = 0; used < tiles; ++used) {
    for (; loaded < tiles && loaded < used + 2; ++loaded) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, staged[loaded % 2], in + 64 * loaded, sizeof staged[0], pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    sum += staged[used % 2][63 - threadIdx.x];
    pipeline.consumer_release();
  }
  out[threadIdx.x] = sum;
}
