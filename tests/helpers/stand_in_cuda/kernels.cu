// The kernels of program.cpp, which includes this file to run them on the host.

#ifndef STEP
#define STEP 1
#endif

__global__ void add(const int* in, int* out, int n) {
  if (static_cast<int>(threadIdx.x) < n)
    out[threadIdx.x] = in[threadIdx.x] + STEP;
}

namespace ops {
template <int factor>
__global__ void scale(int* data) {
  data[threadIdx.x] *= factor;
}
} // namespace ops

__global__ void neighbours(const int* in, int* out) {
  const int i = threadIdx.x;
  out[i] = in[i - 1] + in[i + 1];
}

__global__ void sum(const int* begin, const int* end, int* out) {
  for (const int* at = begin; at != end; ++at)
    *out += *at;
}

struct Job {
  const float* in;
  unsigned shift : 3;
  short* out;
};

__global__ void convert(Job job) {
  job.out[threadIdx.x] = static_cast<short>(job.in[threadIdx.x]) << job.shift;
}

__global__ void number(int** rows, int count) {
  for (int row = 0; row < count; ++row)
    rows[row][threadIdx.x] += row + 1;
}

struct Node {
  const Node* next;
  int value;
};

__global__ void walk(const Node* node, int* out) {
  for (; node != nullptr; node = node->next)
    *out = *out % 1000 * 3 + node->value;
}

__constant__ int weights[4];
namespace {
__device__ const int* offsets;
}

__global__ void weigh(int* out) {
  out[threadIdx.x] = weights[threadIdx.x % 4] + offsets[threadIdx.x];
}

// NOLINTNEXTLINE(performance-no-int-to-ptr): the address travels as an integer on purpose
__global__ void poke(unsigned long long address) { reinterpret_cast<int*>(address)[0] = 1; }

__global__ void blend(float* out, float weight) { out[threadIdx.x] = weight * 0.7F - 0.2F; }

// CUDA 13.0 gets the integer wrong, and a product that may be fused hides that.
__global__ void force(float* out, float amplitude, int hash) {
  const int key = static_cast<int>(static_cast<unsigned>(hash) >> 9);
  *out += amplitude * static_cast<float>(__mul24(key, key) >> 24);
}

__device__ int total;

__global__ void note(int* pool, int** slots, int n) {
  total += n;
  slots[0] = pool + n;
  slots[1] = nullptr;
  printf("n=%d\n", n);
}

__global__ void count(int* out) {
  static int calls;
  *out = ++calls;
}

struct alignas(64) CUtensorMap_st {
  unsigned long long opaque[16];
};
using CUtexObject = unsigned long long;

__global__ void described(CUtensorMap_st /*map*/, CUtexObject /*image*/, int* out) { *out = 0; }

union Either {
  struct Padded {
    const int* base;
    int padding;
  } padded;
  struct Both {
    const int* from;
    int* to;
  } both;
};

__global__ void copyBoth(Either either) { either.both.to[threadIdx.x] = either.both.from[threadIdx.x]; }

__global__ void gather(const int* where, const int* in, int* out) {
  out[blockIdx.x] = in[where[blockIdx.x]];
}
