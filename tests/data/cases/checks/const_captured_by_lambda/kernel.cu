// Nothing writes to `p`: each call of `load` initialises a new constant.
__device__ void load(float* const p, float* __restrict__ out) {
  auto copy = [&] { *out = *p; };
}
__device__ void tile(float* __restrict__ in, int n) {
  float t[2];
  for (int i = 0; i < n; ++i) load(in, t);
}
__global__ void k(void* in, int n) { tile((float*)in, n); }
