// --- Bounds: of arrays and members are exact
// fails: n = 4
__global__ void k(int* out, int n) {
  int a[4] = {};
  *out = a[n]; // expect: out-of-bounds "index 4 is outside the `int[4]` in `a`"
}

// ---
// fails: n = -1
__global__ void k(int* out, int n) {
  struct {
    int x, a[2];
  } s = {};
  *out = s.a[n]; // expect: out-of-bounds "index -1"
}

// ---
// fails: n = 3
__global__ void k(int* out, int n) {
  __shared__ int m[2][3];
  m[0][n] = 1; // expect: out-of-bounds "index 3"
}

// ---
// passes: n = 4
__global__ void k(int* out, int n) {
  int a[4] = {};
  *out = &a[n] - a;
}

// --- Bounds: follow pointers
// fails: n = 100
__global__ void k(int* out, int n) {
  int a[4] = {}, b[400] = {};
  int* p = a;
  *out = p[n] + b[n]; // expect: out-of-bounds "`a`"
}

// ---
__global__ void k(int* out, int n) {
  int x = 0, y = 0;
  *out = (&x)[1] + y; // expect: out-of-bounds "`x`"
}

// ---
struct S {
  int a, b;
};
__device__ int at(S s, int i) {
  return (&s.a)[i]; // expect: out-of-bounds "`s`"
}
__global__ void k(int* out) {
  *out = at({1, 2}, 2);
}

// --- Bounds: of a member follow a pointer
// fails: n = 2
// passes: n = 1
__global__ void k(int* out, int n) {
  struct {
    int a[2], b[2];
  } s = {};
  const int* p = s.a;
  *out = p[n]; // expect: out-of-bounds "offset 8 is outside the 8 bytes"
}

// ---
// fails: n = 3
// passes: n = 2
__global__ void k(int* out, int n) {
  struct {
    int a[2], b[2];
  } s = {};
  const int* p = s.a;
  while (n--)
    *out += *p++; // expect: out-of-bounds "offset 8"
}

// --- Bounds: of a member hold for what a callee gives
// fails: n = 3
// passes: n = 2
struct Vector {
  float v[3];
  __device__ float& operator[](int i) {
    return v[i];
  }
};
__global__ void k(int* out, int n) {
  struct {
    Vector from, to;
  } ray;
  ray.from[n] = 1; // expect: out-of-bounds "offset 12"
}

// --- Bounds: of a member do not hold for a pointer to its struct
struct S {
  int a[2], b;
};
__shared__ S s;
__device__ void set(S* p) {
  p->b = 1;
}
__device__ void clear(int* p) {
  for (int i = 0; i < 3; ++i)
    p[i] = 0;
}
__global__ void k(int* out) {
  set(&s);
}

// ---
struct S {
  int a[2], b;
};
__shared__ S s;
__device__ void set(S* p) {
  p->b = 1;
}
__device__ void clear(int* p) {
  for (int i = 0; i < 3; ++i)
    p[i] = 0;
}
__global__ void k(int* out) {
  clear((int*)&s);
  S t;
  clear((int*)&t);
}

// --- Bounds: of a librarys array hold within a struct
// fails: n = 2
// passes: n = 1
#include <cuda/std/array>
__global__ void k(int* out, int n) {
  struct {
    cuda::std::array<int, 2> a;
    int b;
  } s;
  s.a[n] = 1; // expect: out-of-bounds "offset 8"
}

// --- References: may not be null
// fails: n = 0
// passes: n = 1
struct Node {
  __device__ int one() {
    return 1;
  }
};
__global__ void k(int* out, int n) {
  *out = (n ? (Node*)out : nullptr)->one(); // expect: out-of-bounds "null pointer"
}

// ---
// fails: n = 0
// passes: n = 1
__global__ void k(int* out, int n) {
  const int& value = *(n ? out : nullptr); // expect: out-of-bounds "null pointer"
  out[1] = &value != nullptr;
}

// ---
// fails: n = 0
// passes: n = 1
__device__ int& first(int* values) {
  return *values; // expect: out-of-bounds "null pointer"
}
__global__ void k(int* out, int n) {
  out[1] = &first(n ? out : nullptr) == out;
}

// --- Null pointers: give no sum that could be tested
// fails: n = 0
// passes: n = 1
__device__ bool has(const int* row) {
  return row != nullptr;
}
__global__ void k(int* out, int n) {
  const int* bias = n ? out : nullptr;
  const int* row = bias + threadIdx.x + 4; // expect: out-of-bounds "added to a null pointer"
  *out = has(row);
}

// ---
// fails: n = 0
// passes: n = 1
__global__ void k(int* out, int n) {
  const int* row = (n ? out : nullptr) + 4; // expect: out-of-bounds "added to a null pointer"
  *out = (size_t)row == 0;
}

// ---
// fails: n = 0
// passes: n = 1
#include <cuda/std/iterator>
__global__ void k(int* out, int n) {
  const int* row = cuda::std::next(n ? out : nullptr, 4); // expect: out-of-bounds "null pointer"
  *out = row ? 1 : 0;
}

// --- Null pointers: may not be reached or passed
// fails: n = 4
// fails: n = 5
// passes: n = 3
__global__ void k(int* out, int n) {
  const char* last = (const char*)(*out - 4ll);
  *out = last + n > last; // expect: out-of-bounds "moved to null"
}

// --- Null pointers: may be offset by zero, or in vain
__global__ void k(int* out, int n) {
  const int* bias = n ? out : nullptr;
  const int* row = bias + 4;
  const int* same = bias + n;
  for (int i = 0; i < 4; ++i, ++row)
    out[i] = same ? *row : 1;
}

// --- Bounds: hold for printed strings
__global__ void k(int* out, int n) {
  char s[2] = {'a', 'b'};
  printf("%s", s); // expect: out-of-bounds "prints a string"
}

// ---
__global__ void k(int* out, int n) {
  char s[2] = {'a', 'b'};
  printf("%.2s %s", s, "c");
}

// --- Bounds: hold pointer arithmetic that could wrap
// fails: n = 62
__global__ void k(int* out, int n) {
  *out = out + (1LL << n) == out; // expect: out-of-bounds "out of any object"
}

// ---
// fails: n = 2
__global__ void k(int* out, int n) {
  *out = (int*)((char*)out + n) - out; // expect: out-of-bounds "lie 2 bytes apart"
}

// ---
// passes: n = 100
__global__ void k(int* out, int n) {
  int* before = out - (long long)n;
  before[n] = before + n - out;
}

// --- Bounds: are checked for loads that nothing uses
// fails: n = 64
__global__ void k(int* out, int n) {
  int unused = out[n]; // expect: out-of-bounds
}

// ---
__global__ void k(int* out, int n) {
  *out = out[3000] * 0; // expect: out-of-bounds
}

// --- Bounds: of a member hold through memory and choices
// fails: n = 2
// passes: n = 1
__global__ void k(int* out, int n) {
  struct {
    int a[2], b;
  } s;
  struct {
    int* p;
  } v{s.a}, w = v;
  w.p[n] = 1; // expect: out-of-bounds "offset 8 is outside the 8 bytes"
}

// ---
// fails: n = 2
// passes: n = 1
__global__ void k(int* out, int n) {
  struct {
    int a[2], b;
  } s;
  int* p = s.a;
  [&] { p[n] = 1; }(); // expect: out-of-bounds "offset 8 is outside the 8 bytes"
}

// ---
// fails: n = 2
// passes: n = 1
__global__ void k(int* out, int n) {
  struct {
    int a[2], b;
  } s;
  int* p = n > 9 ? out : s.a;
  p[n] = 1; // expect: out-of-bounds "offset 8 is outside the 8 bytes"
}

// ---
__global__ void k(int* out, int n) {
  struct {
    int a[2], b;
  } s;
  int* all[1] = {s.a};
  all[0] = &s.b;
  *all[0] = 1;
}
