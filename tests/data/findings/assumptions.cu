// --- Assumptions: must hold
__global__ void k(int* out, int n) {
  __builtin_assume(n > 0); // expect: assumption "is false"
}

// ---
// fails: n = 1
__global__ void k(int* out, int n) {
  *(int*)__builtin_assume_aligned(out + n, 16) = 1; // expect: assumption "16 bytes, but is off by 4"
}

// ---
__global__ void k(int* out, int n) {
  if (n == 0)
    __builtin_unreachable(); // expect: assumption "unreachable"
}

// ---
// passes: n = 4
__global__ void k(int* out, int n) {
  __builtin_assume(n == 4);
  *(int*)__builtin_assume_aligned(out + n, 16) = 1;
}

// --- Assumptions: must have no side effect
__global__ void k(int* out, int n) {
  __builtin_assume(++n > 0); // expect: assumption "side effect"
  *out = n;
}

// --- Assumptions: include the range of bools and enums
// fails: n = 2
__global__ void k(int* out, int n) {
  bool b;
  memcpy(&b, &n, 1);
  *out = b; // expect: assumption "2 is not a value of `bool`"
}

// ---
// fails: n = 2
__global__ void k(int* out, int n) {
  enum E { a, b };
  E e = (E)n;
  *out = e; // expect: assumption "2 is not a value of `E`"
}

// ---
// passes: n = 2
__global__ void k(int* out, int n) {
  enum E : int { a, b };
  E e = (E)n;
  *out = e;
}

// --- Assumptions: include those of builtins
__global__ void k(int* out, int n) {
  *out = __builtin_clz(n); // expect: assumption "is given 0"
}

// ---
__global__ void k(int* out, int n) {
  *out = __clz(n) + __ffs(n);
}

// --- Assumptions: include purity
__device__ __attribute__((pure)) int next(int* p) {
  return ++*p; // expect: assumption "`next` is declared pure, but writes"
}
__global__ void k(int* out) {
  out[1] = next(out);
}

// ---
__device__ __attribute__((const)) int get(int* p) {
  return *p; // expect: assumption "`get` is declared const, but reads"
}
__global__ void k(int* out) {
  out[1] = get(out);
}

// ---
__device__ __attribute__((pure)) int get(int* p) {
  int a[2] = {};
  a[*p] = 1;
  return a[0];
}
__global__ void k(int* out) {
  out[1] = get(out);
}

// --- Assumptions: include the purity of what a pure function calls
__device__ void bump(int* p) {
  ++*p; // expect: assumption "`next` is declared pure, but writes"
}
__device__ __attribute__((pure)) int next(int* p) {
  bump(p);
  return 1;
}
__global__ void k(int* out) {
  int a = 0;
  *out = next(&a);
}

// ---
__device__ __attribute__((pure)) int next(int* p) {
  return atomicAdd(p, 1); // expect: assumption "`next` is declared pure, but writes"
}
__global__ void k(int* out) {
  out[1] = next(out);
}

// ---
struct View {
  int* p;
};
__device__ __attribute__((const)) int get(View v) {
  return *v.p; // expect: assumption "`get` is declared const, but reads"
}
__global__ void k(int* out) {
  out[1] = get({out});
}

// ---
__device__ void put(int* p, int v) {
  if (v > 1)
    put(p, v - 1);
  else
    *p = v;
}
__device__ __attribute__((const)) int get(int v) {
  int a;
  put(&a, v);
  return min(a, 2);
}
__global__ void k(int* out) {
  put(out, get(3));
}

// --- Assumptions: include the type of a function pointer
__device__ int twice(int v) {
  return 2 * v;
}
__global__ void k(int* out) {
  auto f = (int (*)(float))twice;
  *out = f(1); // expect: assumption "`twice` is called through"
}

// --- Assumptions: include launch bounds
// fails: block = 33
// passes: block = 32
__global__ void __launch_bounds__(32) k() {} // expect: assumption "has 33 threads"
