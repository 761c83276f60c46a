// --- Read only cache: serves only bytes that the kernel never writes
__global__ void k(int* out, int n) {
  out[0] = 1;
  out[1] = __ldg(out); // expect: const-write "read-only cache"
}

// ---
__global__ void k(int* out, int n) {
  out[0] = __ldg(out) + 1; // expect: const-write "read-only cache"
}

// ---
__global__ void k(int* out, int n) {
  out[3] = __ldg((int4*)out).x; // expect: const-write "read-only cache"
}

// ---
__global__ void k(int* out, int n) {
  out[1] = __ldg(out);
  out[2] = out[1];
}

// --- Grid constants: are shared by all threads and may not be written
// passes: block = 64, p = { fields = { n = 3 } }
struct P {
  int n;
};
__global__ void k(int* out, const __grid_constant__ P p) {
  __shared__ const P* q;
  if (!threadIdx.x)
    q = &p;
  __syncthreads();
  *out = q->n;
}

// ---
// fails: block = 64, p = { fields = { n = 3 } }
struct P {
  int n;
};
__global__ void k(int* out, const __grid_constant__ P p) {
  const_cast<int&>(p.n) = 1; // expect: const-write "`p`"
}

// --- Const variables: must not be written
__global__ void k(int* out, int n) {
  char* text = (char*)"ab";
  text[n] = 1; // expect: const-write
}

// ---
__global__ void k(int* out, int n) {
  const int c = 1;
  *(int*)&c = 2; // expect: const-write
  *out = c;
}

// ---
__global__ void k(int* out, int n) {
  const int a[2] = {n, n};
  const_cast<int*>(a)[1] = 2; // expect: const-write
}

// ---
__device__ const int g[2] = {1, 2};
__global__ void k(int n) {
  ((int*)g)[n] = 2; // expect: const-write
}

// ---
__constant__ int g[2];
__global__ void k(int n) {
  int* p = g;
  p[n] = 2; // expect: const-write
}

// --- Const variables: may be initialised again and read through casts
__global__ void k(int* out, int n) {
  for (int i = 0; i < 3; ++i) {
    const int a[2] = {i, n};
    *out += *(char*)a;
  }
}

// ---
__global__ void k(int* out, int n) {
  int x = 1;
  const int& r = x;
  const_cast<int&>(r) = 2;
  *out = x;
}

// --- Grid constants: stay shared beside a cast and are not written through calls
// passes: block = 64, p = { fields = { n = 3 } }
struct P {
  int n;
};
__device__ void set(const int* p) {
  *(int*)p = 1;
}
__global__ void k(int* out, const __grid_constant__ P p) {
  __shared__ const P* q;
  if (!threadIdx.x)
    q = &p;
  __syncthreads();
  set(out + q->n);
}

// ---
// fails: block = 64, p = { fields = { n = 3 } }
struct P {
  int n;
};
__device__ void set(const int* p) {
  *(int*)p = 1; // expect: const-write "`p`"
}
__global__ void k(int* out, const __grid_constant__ P p) {
  set(&p.n);
}

// --- Const locals: are written by all of their initialisation
struct Cell {
  int value;
  int weight = 1;
};
__device__ void copy(void* to, const void* from) { *(int*)to = *(const int*)from; }
__global__ void k(int* out, int n) {
  for (int i = 0; i < 2; ++i) {
    const Cell row[4] = {{i}};
    const Cell one = {n};
    copy(out + i, i ? row : &one);
  }
}

// --- Const locals: are protected behind a lambda's capture
__global__ void k(int* out, int n) {
  const int limit = n;
  const auto raise = [&] {
    const_cast<int&>(limit) = 3; // expect: const-write "`limit`"
  };
  raise();
}
