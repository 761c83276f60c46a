// --- Constants: are checked though clang folds them
__global__ void k(int* out, int n) {
  const int m = 1 << 32; // expect: shift "1 << 32"
  *out = m;
}

// ---
__global__ void k(int* out, int n) {
  if (1 << 40) // expect: shift "1 << 40"
    *out = 1;
}

// ---
__global__ void k(int* out, int n) {
  int a[2] = {0, 2147483647 + 1}; // expect: signed-overflow "2147483647 + 1"
  *out = a[n];
}

// ---
__global__ void k(int* out, int n) {
  const int m = -(-2147483647 - 1); // expect: signed-overflow "-(-2147483648)"
  *out = m;
}

// ---
__global__ void k(int* out, int n) {
  const signed char c = 300.0; // expect: float-cast "300"
  *out = c;
}

// ---
__global__ void k(int* out, int n) {
  const int m = 1 / 0; // expect: divide-by-zero
  *out = m;
}

// --- Constants: are followed to their definitions
const int wide = 1 << 33; // expect: shift "1 << 33"
const int mask = wide - 1;
__global__ void k(int* out) {
  *out = mask;
}

// --- Constants: are checked inside constexpr calls
constexpr __device__ int bit(int i) {
  return 1 << i;
}
constexpr __device__ int next(int i) {
  return i + 1;
}
__global__ void k(int* out) {
  const int m = bit(32); // expect: shift "call of `bit`"
  *out = m;
}

// ---
constexpr __device__ int bit(int i) {
  return 1 << i;
}
constexpr __device__ int next(int i) {
  return i + 1;
}
__global__ void k(int* out) {
  const int m = next(INT_MAX); // expect: signed-overflow "call of `next`"
  *out = m;
}

// ---
constexpr __device__ int bit(int i) {
  return 1 << i;
}
constexpr __device__ int next(int i) {
  return i + 1;
}
__global__ void k(int* out) {
  const int m = bit(next(30));
  *out = m;
}

// --- Constants: count only where they are evaluated
__global__ void k(int* out, int n) {
  const int w = 32;
  *out = w < 32 ? 1 << w : sizeof(1 << w);
}

// ---
__global__ void k(int* out, int n) {
  if (n) {
    const int m = 1 << 32;
    *out = m;
  }
}

// ---
__global__ void k(int* out, int n) {
  if (n)
    *out = 1 << 32;
}
