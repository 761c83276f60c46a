__global__ void negate(const int* counts, int* out) {
  const int own = counts[32 + threadIdx.x];
  cudaGridDependencySynchronize();
  out[threadIdx.x] = own - counts[threadIdx.x];
}
