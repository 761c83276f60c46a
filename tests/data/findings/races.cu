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
