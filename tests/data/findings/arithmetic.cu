// --- Shifts: need a count within the width
// fails: n = 32
__global__ void k(int* out, int n) {
  *out = 1u >> n; // expect: shift "by 32 is out of range"
}

// ---
// fails: n = -1
__global__ void k(int* out, int n) {
  *out = 1u << n; // expect: shift "by -1 is out of range"
}

// ---
// fails: n = 32
__global__ void k(int* out, int n) {
  *out = 1u << (1LL << n); // expect: shift "by 4294967296"
}

// ---
// passes: n = 31
__global__ void k(int* out, int n) {
  *out = 1 << n;
}

// --- Shifts: of signed values follow the standard in use
// fails: n = -1
// passes: flags = ['-std=c++20'], n = -1
__global__ void k(int* out, int n) {
  *out = n << 1; // expect: shift "-1 << 1 shifts a negative value"
}

// ---
// fails: n = 4
__global__ void k(int* out, int n) {
  *out = n << 30; // expect: shift "4 << 30 does not fit"
}

// --- Division: by zero is found even where the result is unused
__global__ void k(int* out, int n) {
  *out = 7 / n; // expect: divide-by-zero "7 is divided by zero"
}

// ---
__global__ void k(int* out, int n) {
  7u % n; // expect: divide-by-zero "7 is divided by zero"
}

// ---
__global__ void k(int* out, int n) {
  *out = 1.0f / n > 0;
}

// --- Float casts: need a value in range
// fails: n = 1073741824
__global__ void k(int* out, int n) {
  *out = n * 4.0f; // expect: float-cast "4294967300 is outside the range of `int`"
}

// ---
// fails: n = -1
__global__ void k(int* out, int n) {
  *out = (unsigned)(double)n; // expect: float-cast "-1 is outside"
}

// ---
// passes: n = -1
__global__ void k(int* out, int n) {
  *out = (unsigned)(n * 0.5f) + __float2int_rz(n * 1e20f);
}
