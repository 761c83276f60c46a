// --- Alignment: of the accessed type counts on declared arrays
// fails: n = 1
__global__ void k(int* out, int n) {
  __shared__ alignas(4) char c[16];
  *(int*)(c + n) = 1; // expect: misaligned "4 bytes is off by 1"
}

// ---
// fails: n = 1
__global__ void k(int* out, int n) {
  alignas(16) int a[8] = {};
  int4 v = *(int4*)&a[n]; // expect: misaligned "16 bytes is off by 4"
}

// ---
// fails: n = 4
__global__ void k(int* out, int n) {
  alignas(8) char c[16];
  reinterpret_cast<double&>(c[n]) = 1; // expect: misaligned
}

// ---
// fails: n = 1
__global__ void k(int* out, int n) {
  alignas(4) char c[8] = {};
  struct {
    int a : 3, b : 9;
  } s;
  s.b = *(int*)(c + n); // expect: misaligned
}

// ---
// passes: n = 4
__global__ void k(int* out, int n) {
  alignas(4) char c[16];
  *(int*)(c + n) = 1;
}

// --- Alignment: of a whole vector counts
// fails: n = 2
// passes: n = 4
__global__ void k(int* out, int n) {
  *(int4*)(out + n) = int4{}; // expect: misaligned "16 bytes is off by 8"
}

// ---
// fails: n = 2
__global__ void k(int* out, int n) {
  *out = ((int4*)(out + n))->x; // expect: misaligned "16 bytes is off by 8"
}

// --- Alignment: is not asked of packed members or memcpy
__global__ void k(int* out, int n) {
  struct __attribute__((packed)) P {
    char c;
    int i;
  };
  ((P*)out)->i = *(int*)(char*)&n;
}

// ---
__global__ void k(int* out, int n) {
  memcpy((char*)out + 1, &n, 4);
}
