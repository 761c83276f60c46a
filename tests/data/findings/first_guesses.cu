// --- A first guess: may be read as another type than is swapped
// passes: block = 4
__global__ void k(float* out, int n) {
  float old = *out;
  while (old < threadIdx.x) {
    const int guess = __float_as_int(old);
    old = __int_as_float(atomicCAS((int*)out, guess, __float_as_int(threadIdx.x)));
  }
}

// --- A first guess: may be read anew in each round, and before the loop to skip it
// passes: block = 4
__global__ void k(int* out, int n) {
  if (out[1] > 100)
    return;
  int old;
  do
    old = out[1];
  while (atomicCAS(&out[1], old, old + 1) != old);
}

// --- A first guess: may be for a helper's swap, through a member
// passes: block = 4
__device__ int swap(int* place, int guess) { return atomicCAS(place, guess, guess + 1); }
struct Counter {
  int* cells;
  __device__ void add(int i) {
    for (int guess = cells[i], old; (old = swap(&cells[i], guess)) != guess;)
      guess = old;
  }
};
__global__ void k(int* out, int n) { Counter{out}.add(2); }

// --- A first guess: may be a small struct, or come through the cache
// passes: block = 4, n = 0
// passes: block = 4, n = 1
__global__ void k(short2* out, int n) {
  short2 seen = *out;
  if (n)
    seen = __ldcg(out);
  unsigned guess;
  memcpy(&guess, &seen, 4);
  for (unsigned old; (old = atomicCAS((unsigned*)out, guess, guess + 1)) != guess;)
    guess = old;
}

// --- No first guess: is a read for a swap that is not tried again
// fails: block = 4
__global__ void k(int* out, int n) {
  const int old = *out;
  atomicCAS(out, old, old + 1); // expect: race
}

// --- No first guess: is a read of another address
// fails: block = 4
__global__ void k(int* out, int n) {
  int guess = out[1];
  for (int old; (old = atomicCAS(out, guess, guess + 1)) != guess;)
    guess = old;
  atomicAdd(out + 1, 1); // expect: race
}
