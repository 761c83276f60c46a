// --- Overflow: names the operands
// fails: n = 2147483647
__global__ void k(int* out, int n) {
  *out = n + 1; // expect: signed-overflow "2147483647 + 1 overflows `int`"
}

// ---
// fails: n = -2147483648
__global__ void k(int* out, int n) {
  *out = --n + 0; // expect: signed-overflow "-2147483648 - 1 overflows"
}

// ---
// fails: n = 65536
__global__ void k(int* out, int n) {
  *out = n * n; // expect: signed-overflow "65536 * 65536"
}

// ---
// fails: n = -2147483648
__global__ void k(int* out, int n) {
  *out = -n; // expect: signed-overflow "-(-2147483648)"
}

// ---
// fails: n = -2147483648
__global__ void k(int* out, int n) {
  *out = n % (*out - 1); // expect: signed-overflow "-2147483648 / -1"
}

// ---
// fails: n = 1073741824
__global__ void k(int* out, int n) {
  long long w = n;
  *out = w * w * w; // expect: signed-overflow "`long long`"
}

// ---
// fails: n = 1
__global__ void k(int* out, int n) {
  __int128 w = (__int128)n << 90;
  *out = w * w; // expect: signed-overflow "`__int128`"
}

// --- Overflow: is found after promotion to int
// fails: n = 65535
__global__ void k(int* out, int n) {
  unsigned short h = n;
  *out = h * h; // expect: signed-overflow "65535 * 65535"
}

// --- Overflow: is found in abs
// fails: n = -2147483648
__global__ void k(int* out, int n) {
  *out = abs(n); // expect: signed-overflow "abs(-2147483648)"
}

// ---
__global__ void k(int* out, int n) {
  *out = llabs(LLONG_MIN + n); // expect: signed-overflow "abs("
}

// ---
// passes: n = -2147483647
__global__ void k(int* out, int n) {
  *out = abs(n);
}

// --- Overflow: is not found where values wrap by definition
// passes: n = 2147483647
__global__ void k(int* out, int n) {
  short h = n;
  h += 30000;
  ++h;
  *out = n * 3u + h + __mul24(n, n);
}

// ---
// passes: n = 2147483647
__global__ void k(int* out, int n) {
  *out = __hadd(n, n) ^ __rhadd(n, n) ^ __mulhi(n, n) ^ __sad(n, -n, 1);
}

// --- Library arithmetic: is checked at the users call
// fails: n = 65536
#include <cuda/std/functional>
#include <cuda/std/utility>
using namespace cuda::std;
__global__ void k(int* out, int n) {
  *out = multiplies<int>()(n, n); // expect: signed-overflow "65536 * 65536"
}

// ---
// fails: n = 1073741824
#include <cuda/std/functional>
#include <cuda/std/utility>
using namespace cuda::std;
__global__ void k(int* out, int n) {
  if (plus<int>()(n, n) > 0) // expect: signed-overflow
    *out = 1;
}

// ---
#include <cuda/std/functional>
#include <cuda/std/utility>
using namespace cuda::std;
__global__ void k(int* out, int n) {
  *out = modulus<int>()(1, n); // expect: divide-by-zero
}

// ---
// fails: n = 1
#include <cuda/std/functional>
#include <cuda/std/utility>
using namespace cuda::std;
__global__ void k(int* out, int n) {
  *out = pair<int, int>(n * 1e10f, 0).first; // expect: float-cast "range of `int`"
}

// ---
// passes: n = 1073741824
#include <cuda/std/functional>
#include <cuda/std/utility>
using namespace cuda::std;
__global__ void k(int* out, int n) {
  plus<int>()(n, n);
  *out = 1;
}

// --- Library arithmetic: of intrinsics and atomics wraps
// passes: n = -2147483648
__global__ void k(int* out, int n) {
  atomicSub(out, n);
  atomicSub_block(out, n);
  out[1] = __mul24(n, n) ^ __hadd(n, n);
}
