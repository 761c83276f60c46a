// --- Unset scalars: are found whatever becomes of the value
__global__ void k(int* out, int n) {
  int x;
  if (n)
    x = 1;
  *out = x * 0; // expect: uninitialized "`x` is read before"
}

// ---
__global__ void k(int* out, int n) {
  float f;
  float g = f; // expect: uninitialized "`f`"
}

// ---
__global__ void k(int* out, int n) {
  int* p;
  int* q = p; // expect: uninitialized "`p`"
}

// ---
__global__ void k(int* out, int n) {
  int x = x; // expect: uninitialized "`x`"
}

// ---
__global__ void k(int* out, int n) {
  int x;
  if (n)
    x = 1;
  if (n)
    *out = x;
}

// --- Unset scalars: lose their value in each turn of a loop
__global__ void k(int* out, int n) {
  for (int i = 0; i < 2; ++i) {
    int x;
    if (!i)
      x = 1;
    *out = x; // expect: uninitialized "`x`"
  }
}

// --- Unset scalars: may be set through a pointer
__global__ void k(int* out, int n) {
  int x;
  int* p = &x;
  *p = 1;
  *out = x;
}

// ---
__global__ void k(int* out, int n) {
  float s, c;
  sincosf(n, &s, &c);
  *out = s < c;
}

// --- Unset scalars: are found where a shuffle reads them
// fails: block = 32
__global__ void k(int* out, int n) {
  int x;
  if (threadIdx.x)
    x = 5;
  out[threadIdx.x] = __shfl_sync(~0u, x, 0); // expect: uninitialized
}

// --- Unset copies: are found in an output of bytes
// fails: n = 3
// passes: n = 4
__global__ void k(unsigned char* out, int n) {
  __shared__ unsigned char row[4];
  for (int i = 0; i < n; ++i)
    row[i] = i;
  *out = row[3]; // expect: uninitialized "stores to the buffer `out`"
}

// --- Unset copies: are found in a member, and padding beside it is not
// fails: n = 0
// passes: n = 1
struct Hit {
  char kind;
  float distance;
};
__global__ void k(Hit* out, int n) {
  Hit hit;
  hit.kind = 1;
  if (n)
    hit.distance = 2;
  *out = hit; // expect: uninitialized
}

// --- Unset copies: are found in a part of a word, and behind memcpy
// fails: n = 3
// passes: n = 4
__global__ void k(unsigned* out, int n) {
  char bytes[4];
  for (int i = 0; i < n; ++i)
    bytes[i] = i;
  memcpy(out, bytes, 4); // expect: uninitialized
}

// --- Unset copies: may be padding where a struct is stored as another type
struct Entry {
  char kind;
  double value;
};
__global__ void k(char* out, int n) {
  Entry entry;
  entry.kind = 1;
  entry.value = 2;
  for (int i = 0; i < sizeof entry; ++i)
    out[i] = ((char*)&entry)[i];
  memcpy(out + 16, &entry, sizeof entry);
}

// --- Unset copies: may be the rest of a union, or bit-fields
struct Tagged {
  unsigned used : 1, spare : 20;
  union {
    char letter;
    int number;
  };
  union {
    short low;
    long whole;
  } named;
};
__global__ void k(Tagged* out, int n) {
  Tagged value;
  value.used = 1;
  value.letter = 'a';
  value.named.low = 1;
  *out = value;
}

// --- Locals that a jump may pass: start unset in each trip
// fails: n = 2
// passes: n = 1
__global__ void k(int* out, int n) {
  for (int i = 0; i < n; ++i) {
    if (out[i] > 1000)
      goto next;
    int value;
    if (i == 0)
      value = n;
    out[i] = value; // expect: uninitialized "`value`"
  next:;
  }
}

// ---
// fails: n = 2
// passes: n = 1
__global__ void k(int* out, int n) {
  while (n-- > 0)
    switch (out[0]++) {
    case 0:
      int pair[2];
      pair[0] = pair[1] = 1;
    default:
      out[1] = pair[n % 2]; // expect: uninitialized
    }
}

// --- Locals that a jump may pass: are unset behind a pointer too
// fails: n = 3
// passes: n = 1
__global__ void k(int* out, int n) {
  switch (n) {
    int value;
  case 1:
    value = 2;
  case 3:
    const int* pointer = &value;
    *out = *pointer; // expect: uninitialized
  }
}

// --- Locals that a jump may pass: last through the loops in their scope
__global__ void k(int* out, int n) {
  switch (n) {
  case 0:
    int sum;
    for (int i = 0; i < 3; ++i)
      out[i] = sum = i == 0 ? 1 : sum + i;
  default:;
  }
}

// --- Locals that a jump may pass: start unset in loops of every form
// fails: n = 0
// fails: n = 1
// fails: n = 2
// passes: n = 3
__global__ void k(int* out, int n) {
  int last = 0, i = 0;
  const int trips[2] = {0, 1};
  if (n == 0)
    for (;;) {
      switch (i) { case 0: int row[1]; row[0] = 1; default: last = row[0 * i]; }
      if (++i == 2)
        break;
    }
  if (n == 1)
    for (int trip : trips)
      switch (trip) { case 0: int row[1]; row[0] = 1; default: last = row[0 * i]; }
  if (n == 2)
    do
      switch (i) { case 0: int row[1]; row[0] = 1; default: last = row[0 * i]; }
    while (++i < 2);
  *out = last; // expect: uninitialized
}

// --- Unset operands: spoil a shift, whatever is kept of it
// fails: n = 0
// passes: n = 1
__global__ void k(int* out, int n) {
  unsigned counts[2];
  counts[1] = 3;
  *out = (1u << counts[n] << 8 | 4) & 255; // expect: uninitialized "shifts by a count"
}

// --- Unset operands: spoil a division
// fails: n = 0
// passes: n = 1
__global__ void k(int* out, int n) {
  unsigned divisors[2];
  divisors[1] = 3;
  *out = 9u / (divisors[n] + 1) & (n & 2); // expect: uninitialized "divides by a value"
}

// --- Unset operands: spoil an assumption
// fails: n = 0
// passes: n = 1
__global__ void k(int* out, int n) {
  int values[2];
  values[1] = 0;
  __builtin_assume(values[n] == 0); // expect: uninitialized "assumes a condition"
  *out = n;
}
