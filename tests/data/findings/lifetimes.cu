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

// --- Lifetimes: end with each trip of a loop
// fails: n = 2
// passes: n = 1
__global__ void k(int* out, int n) {
  int* before = nullptr;
  for (int i = 0; i < n; ++i) {
    int value = out[i];
    if (before)
      out[i] = *before; // expect: out-of-bounds "`value`"
    before = &value;
  }
}

// ---
// fails: block = 8, n = 3
// passes: block = 8, n = 1
struct View {
  const int* data;
};
__device__ void aim(View& view, const int* data) {
  view.data = data;
}
__global__ void k(int* out, int n) {
  View view{out + 32};
  for (int i = 0; i < n; ++i) {
    int row[4] = {i, n, i, n};
    out[threadIdx.x] += view.data[i]; // expect: out-of-bounds "`row`"
    aim(view, row);
  }
}

// --- Lifetimes: are counted for each thread
// passes: block = 32
__device__ void add(int& sum, const int* row, int at) {
  sum += row[at];
}
__global__ void k(int* out, int n) {
  int sum = 0;
  for (int i = 0; i < 6; ++i)
    if ((threadIdx.x >> i & 1) == 0) {
      int row[2] = {i, n};
      add(sum, row, i % 2);
    }
  out[threadIdx.x] = sum;
}

// --- Lifetimes: do not hide that threads wait for good
__device__ void poll(int* flag, int& seen) {
  seen = atomicAdd(flag, 0);
}
__global__ void k(int* out, int n) {
  for (;;) { // expect: non-termination
    int seen;
    poll(out, seen);
    if (seen != 0)
      break;
  }
}

// --- Locals: have addresses of 32 bits
// passes: block = 32
__global__ void k(int* out, int n) {
  int row[4] = {1, 2, 3, int(threadIdx.x)};
  int last;
  asm volatile("ld.local.u32 %0, [%1];"
               : "=r"(last)
               : "r"(unsigned(__cvta_generic_to_local(row + 3)))
               : "memory");
  if (last != threadIdx.x)
    __trap();
}
