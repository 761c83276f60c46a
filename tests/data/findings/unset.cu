// --- Unset scalars: are found whatever becomes of the value
__global__ void k(int* out, int n) {
  int x;
  if (n)
    x = 1;
  *out = x * 0; // expect: uninitialized "`x` is read before"
}

// ---
__global__ void k(int* out, int n) {
  float f;
  float g = f; // expect: uninitialized "`f`"
}

// ---
__global__ void k(int* out, int n) {
  int* p;
  int* q = p; // expect: uninitialized "`p`"
}

// ---
__global__ void k(int* out, int n) {
  int x = x; // expect: uninitialized "`x`"
}

// ---
__global__ void k(int* out, int n) {
  int x;
  if (n)
    x = 1;
  if (n)
    *out = x;
}

// --- Unset scalars: lose their value in each turn of a loop
__global__ void k(int* out, int n) {
  for (int i = 0; i < 2; ++i) {
    int x;
    if (!i)
      x = 1;
    *out = x; // expect: uninitialized "`x`"
  }
}

// --- Unset scalars: may be set through a pointer
__global__ void k(int* out, int n) {
  int x;
  int* p = &x;
  *p = 1;
  *out = x;
}

// ---
__global__ void k(int* out, int n) {
  float s, c;
  sincosf(n, &s, &c);
  *out = s < c;
}

// --- Unset scalars: are found where a shuffle reads them
// fails: block = 32
__global__ void k(int* out, int n) {
  int x;
  if (threadIdx.x)
    x = 5;
  out[threadIdx.x] = __shfl_sync(~0u, x, 0); // expect: uninitialized
}
