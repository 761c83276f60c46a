// --- Aliasing: holds variables to their declared type
__global__ void k(int* out, int n) {
  float f = n;
  *out = *(int*)&f; // expect: aliasing "a float in `f` is read as an int"
}

// ---
__global__ void k(int* out, int n) {
  int a[2];
  ((short*)a)[n] = 1; // expect: aliasing "an int in `a` is written as a short"
}

// ---
__global__ void k(int* out, int n) {
  __shared__ float s[4];
  reinterpret_cast<int&>(s[1]) = 1; // expect: aliasing "in `s`"
}

// ---
__global__ void k(int* out, int n) {
  struct alignas(4) {
    short a, b;
  } p = {};
  *out = *(int*)&p; // expect: aliasing "a short in `p`"
}

// --- Aliasing: follows pointers into calls
__device__ int read(void* p) {
  return *(int*)p; // expect: aliasing "`f`"
}
__global__ void k(int* out) {
  float f[2] = {};
  *out = read(f + 1);
}

// --- Aliasing: holds other storage to its last write
__global__ void k(int* out, int n) {
  *(float*)out = 1;
  out[1] = out[0]; // expect: aliasing "written as a float is read as an int"
}

// ---
__global__ void k(int* out, int n) {
  out[1] = *(float*)out; // expect: aliasing "an int in `out` is read as a float"
}

// ---
__global__ void k(int* out, int n) {
  alignas(4) char c[4];
  *(float*)c = 1;
  *out = *(int*)c; // expect: aliasing
}

// ---
__global__ void k(int* out, int n) {
  union {
    int i;
    float f;
  } u;
  int* i = &u.i;
  float* f = &u.f;
  *f = 1;
  *out = *i; // expect: aliasing
}

// --- Aliasing: sees two parameters in one buffer
// fails: f = { within = 'i' }
__global__ void k(int* i, float* f) {
  *f = 1;
  i[1] = *i; // expect: aliasing
}

// --- Aliasing: sees two names for dynamic shared memory
__global__ void k(int* out, int n) {
  extern __shared__ int a[], b[];
  a[0] = 1;
  *out = b[0]; // expect: aliasing "through `a` is read through `b`"
}

// ---
__global__ void k(int* out, int n) {
  extern __shared__ int a[], b[];
  a[0] = 1;
  b[1] = 2;
  *out = a[0] + b[1];
}

// --- Aliasing: accepts storage that is used for one type at a time
__global__ void k(int* out, int n) {
  alignas(4) char c[4];
  *(float*)c = 1;
  *out = *(float*)c;
  *(int*)c = 2;
  *out = *(int*)c;
}

// ---
__global__ void k(int* out, int n) {
  extern __shared__ float s[];
  int* i = (int*)(s + 1);
  *s = 1;
  *i = 2;
  *out = *s + *i;
}

// ---
__global__ void k(int* out, int n) {
  *(float*)out = 1;
  memcpy(out, &n, 4);
  out[1] = out[0];
}

// --- Aliasing: accepts what everybody writes
__global__ void k(int* out, int n) {
  *(unsigned*)out = 0;
  float f = 1;
  *out = ((unsigned char*)&f)[3];
}

// ---
__global__ void k(int* out, int n) {
  *(unsigned*)out = 0;
  float f = 1;
  memcpy(out, &f, 4);
  out[1] = out[0];
}

// ---
__global__ void k(int* out, int n) {
  *(unsigned*)out = 0;
  union {
    float f;
    short h[2];
  } u;
  u.f = 1;
  *out = u.h[n];
}

// ---
__global__ void k(int* out, int n) {
  *(unsigned*)out = 0;
  alignas(16) float f[4] = {};
  *(int4*)out = *(int4*)f;
  out[4] = out[0];
}

// ---
__global__ void k(int* out, int n) {
  *(unsigned*)out = 0;
  alignas(16) float f[4] = {};
  *out = ((int4*)f)->y;
}

// ---
__global__ void k(int* out, int n) {
  *(unsigned*)out = 0;
  int4 v = {};
  *out = ((short*)&v)[n];
}

// ---
__global__ void k(int* out, int n) {
  *(unsigned*)out = 0;
  struct S {
    int a;
    float b;
  } s = {};
  *out = *(int*)&s + ((float*)&s)[1];
}
