// --- Sequencing: finds a change beside another use
__global__ void k(int* out, int n) {
  *out = n++ + n++; // expect: unsequenced "`n` is changed"
}

// ---
__global__ void k(int* out, int n) {
  *out = n * (n = 2); // expect: unsequenced "`n`"
}

// ---
__global__ void k(int* out, int n) {
  *out = max(n++, n); // expect: unsequenced "`n`"
}

// ---
__global__ void k(int* out, int n) {
  int* p = out;
  n = *p++ - *p; // expect: unsequenced "`p`"
}

// --- Sequencing: compares addresses at run time
// fails: n = 0
// passes: n = 1
__global__ void k(int* out, int n) {
  out[2] = out[0]++ + out[n]; // expect: unsequenced
}

// --- Sequencing: counts only operands that run
// fails: n = 1
// passes: n = 0
__global__ void k(int* out, int n) {
  int i = 0;
  *out = (n && i++) + i; // expect: unsequenced "`i`"
}

// ---
__global__ void k(int* out, int n) {
  for (int c = 0; c < 2; ++c)
    *out = (c ? n++ : 0) + (c ? 0 : n++);
}

// --- Sequencing: follows the standard in use
// passes: n = 0
// fails: flags = ['-std=c++14']
__global__ void k(int* out, int n) {
  out[n] = n++; // expect: unsequenced "`n`"
}

// --- Sequencing: accepts what is ordered or apart
__global__ void k(int* out, int n) {
  int a[2] = {n++, n++};
  *out = (n++, n) + a[0];
  *out = n++ && n++;
}

// ---
__global__ void k(int* out, int n) {
  struct {
    int a : 4, b : 4;
  } s = {};
  *out = s.a++ + s.b++;
}
