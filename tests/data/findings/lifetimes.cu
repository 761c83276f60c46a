// --- Lifetimes: outlast any number of calls
__device__ void bump(unsigned& state) {
  unsigned both[2] = {state, 1};
  state = both[0] + both[state % 2];
}
__global__ void k(int* out, int n) {
  unsigned state = n;
  for (int i = 0; i < 9000; ++i)
    bump(state);
  *out = state;
}

// --- Lifetimes: end with their block
__global__ void k(int* out, int n) {
  int* p;
  {
    int a[2] = {};
    p = a;
  }
  *out = p[1]; // expect: out-of-bounds "`a`"
}

// ---
__global__ void k(int* out, int n) {
  int* p;
  {
    int x = 1;
    p = &x;
  }
  *out = *p; // expect: out-of-bounds "`x`"
}

// ---
__global__ void k(int* out, int n) {
  const int& r = [](const int& v) -> const int& { return v; }(n + 1);
  *out = r; // expect: out-of-bounds
}

// ---
__global__ void k(int* out, int n) {
  for (int i = 0; i < 3; ++i) {
    int x = i;
    int* p = &x;
    *out += *p;
  }
}

// --- Locals: may be shared only with their own thread
// fails: block = 2, n = 1
// passes: block = 2
__global__ void k(int* out, int n) {
  __shared__ int* all[2];
  int x = 1;
  all[threadIdx.x] = &x;
  __syncthreads();
  out[threadIdx.x] = *all[threadIdx.x ^ n]; // expect: out-of-bounds "local to another thread"
}
