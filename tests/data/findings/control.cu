// --- Loops: with no effect must still end
// fails: n = 1
__global__ void k(int* out, int n) {
  while (n) { // expect: non-termination
  }
  *out = 1;
}

// ---
// fails: n = 300
__global__ void k(int* out, int n) {
  for (unsigned char i = 0; i < n; ++i) { // expect: non-termination
    int a[2] = {};
    a[i & 1] = 1;
  }
}

// --- Returns: must give a value
__device__ int sign(int v) {
  if (v)
    return 1;
} // expect: missing-return "`sign` ends"
__global__ void k(int* out, int n) {
  sign(n);
}

// --- Reference: reports a fault inside a library at its call
__global__ void k(int* out, int n) {
  sincosf(1, (float*)out, (float*)out + 64); // expect: out-of-bounds
}

// --- Reference: names the thread at fault
// fails: block = 64
__global__ void k(int* out, int n) {
  out[threadIdx.x] = 1 / (40 - threadIdx.x); // expect: divide-by-zero "in thread (40,0,0) of block (0,0,0)"
}
