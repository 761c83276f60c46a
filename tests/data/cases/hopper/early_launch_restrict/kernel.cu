__global__ void negate(const int* __restrict__ counts, int* out) {
  const int own = 1;
  cudaGridDependencySynchronize();
  out[threadIdx.x] = own - counts[threadIdx.x];
}
