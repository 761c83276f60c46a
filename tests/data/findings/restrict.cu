// --- Memcpy: needs ranges that do not overlap
// fails: n = 1
// passes: n = 2
__global__ void k(int* out, int n) {
  memcpy(out + n, out, 8); // expect: restrict "8 bytes"
}

// --- Restrict pointers: must not share bytes that change
// fails: n = 3
// fails: n = 0
// passes: n = 4
__device__ void copy(int* __restrict__ to, const int* __restrict__ from) {
  for (int i = 0; i < 4; ++i)
    to[i] = from[i]; // expect: restrict "__restrict__ pointer"
}
__global__ void k(int* out, int n) {
  copy(out + n, out);
}

// --- Restrict pointers: may share bytes that are only read
__device__ int sum(const int* __restrict__ a, const int* __restrict__ b) {
  return *a + *b;
}
__global__ void k(int* out) {
  *out = sum(out, out);
}

// --- Restrict pointers: bind only while in scope
__global__ void k(int* out, int n) {
  int* __restrict__ p = out;
  *p = 1; // expect: restrict "`p` is also read in another way"
  out[1] = *out;
}

// ---
__global__ void k(int* out, int n) {
  {
    int* __restrict__ p = out;
    *p = 1;
  }
  out[1] = *out;
}

// --- Restrict pointers: cover what derives from them
struct View {
  int* p;
  __device__ void bump() {
    ++*p;
  }
};
__device__ void inner(int* __restrict__ q) {
  *q += 1;
}
__device__ void outer(int* __restrict__ p) {
  for (int* q = p; q != p + 2; ++q)
    inner(q);
  View{p}.bump();
  *(int*)((unsigned long long)p + 4) = *p;
}
__global__ void k(int* out) {
  outer(out);
  outer(out);
}

// --- Restrict pointers: see accesses in callees
__device__ int g;
__device__ int peek() {
  return g;
}
__device__ int poke(int* __restrict__ p) {
  *p = 1; // expect: restrict "`p`"
  return peek();
}
__global__ void k(int* out) {
  *out = poke(&g);
}

// --- Restrict pointers: of a kernel are broken by the case
// fails: b = { within = 'a' }
// passes: b = { within = 'a', offset = 4 }
__global__ void k(int* __restrict__ a, int* __restrict__ b) {
  *a = *b; // expect: restrict
}

// --- Restrict pointers: are shared by threads only as kernel parameters
// passes: block = 2
__global__ void k(int* __restrict__ p) {
  p[threadIdx.x] = 1;
  __syncthreads();
  p[2 + threadIdx.x] = p[1 - threadIdx.x];
}

// ---
// fails: block = 2
__device__ void f(int* __restrict__ p) {
  p[threadIdx.x] = 1; // expect: restrict "by another thread"
  __syncthreads();
  p[2 + threadIdx.x] = p[1 - threadIdx.x];
}
__global__ void k(int* out) {
  f(out);
}

// --- Restrict members: bind while their variable lives
// fails: n = 0
// passes: n = 1
struct Input {
  const int* __restrict__ from;
};
struct View : Input {
  int* __restrict__ to;
  __device__ void copy() {
    *to = *from + 1; // expect: restrict "pointer `v."
  }
};
__global__ void k(int* out, int n) {
  {
    View v{{out}, out + n};
    v.copy();
  }
  ++*out;
}

// ---
// fails: n = 0
// passes: n = 1
struct Input {
  const int* __restrict__ from;
};
struct View : Input {
  int* __restrict__ to;
  __device__ void copy() {
    *to = *from + 1; // expect: restrict
  }
};

__device__ void run(View v) {
  v.copy();
}
__global__ void k(int* out, int n) {
  View own{{out}, out + n};
  run(own);
  own.copy();
}

// --- Restrict members: cover the copies that are made of them
// passes: block = 2
struct View {
  int* __restrict__ p;
};
__global__ void k(int* out) {
  View v{out + threadIdx.x};
  auto bump = [=] { ++*v.p; };
  *v.p = 1;
  bump();
  __syncthreads();
  v.p[2] = v.p[threadIdx.x ? -1 : 1];
}

// --- Restrict pointers: are followed through the toolkits code
// fails: n = 0
// passes: n = 1
#include <cuda/std/utility>
__device__ void f(int* __restrict__ p, int* q) {
  cuda::std::swap(*p, *q); // expect: restrict "`p`"
  ++*p;
}
__global__ void k(int* out, int n) {
  f(out, out + n);
}

// --- Restrict pointers: start afresh with each call
__device__ int* f(int* __restrict__ p, int* q) {
  *p = *q; // expect: restrict
  return p;
}
__global__ void k(int* out) {
  int* __restrict__ a = out;
  a = f(a, a + 1);
  f(a, a);
}

// ---
__device__ void f(int* __restrict__ p, int* __restrict__ q, int n) {
  *p = *q;
  if (n)
    f(q, p, 0);
}
__global__ void k(int* out) {
  f(out, out + 1, 1);
}

// --- Restrict pointers: include references arrays and this
// fails: n = 0
// passes: n = 1
__global__ void k(int* out, int n) {
  int& __restrict__ r = *out;
  r = out[n]; // expect: restrict
}

// ---
// fails: n = 0
// passes: n = 1
__global__ void k(int* out, int n) {
  int* __restrict__ a[2] = {out, out + n};
  *a[0] = *a[1]; // expect: restrict
}

// ---
// fails: n = 0
// passes: n = 1
__global__ void k(int* out, int n) {
  struct S {
    int x;
    __device__ void f(int* q) __restrict__ {
      x = *q; // expect: restrict
    }
  };
  ((S*)out)->f(out + n);
}

// --- Restrict pointers: are a blind spot only where a lost trail meets them
// fails: n = 0
// passes: n = 1
__global__ void k(int* out, int n) {
  int* __restrict__ p = out;
  size_t a[1] = {(size_t)p};
  *p = 1; // expect: blind spot restrict "as an integer"
  ((int*)a[0])[n] = 2;
}

// ---
// fails: n = 0
// passes: n = 1
__device__ int* __restrict__ g;
__global__ void k(int* out, int n) {
  g = out;
  *g = out[n]; // expect: blind spot restrict "outside the stack"
}

// --- Restrict pointers: to const may not be written through
__global__ void k(int* out, const int* __restrict__ in) {
  [&] { atomicAdd((int*)in, 1); }(); // expect: const-write "`in`"
}

// ---
__global__ void k(int* out, const int* __restrict__ in) {
  asm volatile("st.u32 [%0], 1;" ::"l"(in)); // expect: const-write "`in`"
}

// ---
__global__ void k(int* out, const int* __restrict__ in) {
  int* both[] = {(int*)in, out};
  *both[1] = *both[0];
}

// --- Structs: may not be assigned over a part of themselves
// fails: n = 1
// passes: n = 0
// passes: n = 2
__global__ void k(int* out, int n) {
  struct S {
    int a[2];
  };
  *(S*)(out + n) = *(S*)out; // expect: restrict "overlap"
}
