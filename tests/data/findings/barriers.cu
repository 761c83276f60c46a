// --- Barriers: may not be gone around
// fails: block = 64, n = 16
__global__ void k(int* out, int n) {
  if (threadIdx.x < n)
    __syncthreads(); // expect: barrier-divergence "go around it"
  out[threadIdx.x] = 1;
}

// ---
// fails: block = 64, n = 16
__global__ void k(int* out, int n) {
  for (int i = threadIdx.x; i < 99; i += 64)
    __syncthreads(); // expect: barrier-divergence "go around it"
  out[threadIdx.x] = 1;
}

// ---
// passes: block = 64, n = 16
__global__ void k(int* out, int n) {
  for (int i = 0; i < n; ++i)
    __syncthreads();
  out[threadIdx.x] = 1;
}

// --- Barriers: may not be gone around in any form
// fails: block = 64, n = 16
__global__ void k(int* out, int n) {
  int t = threadIdx.x;
  if (t < n)
    n = __syncthreads_count(1); // expect: barrier-divergence "go around it"
  out[threadIdx.x] = n;
}

// ---
// fails: block = 64, n = 16
__global__ void k(int* out, int n) {
  int t = threadIdx.x;
  if (t < n)
    __barrier_sync(0); // expect: barrier-divergence "go around it"
  out[threadIdx.x] = n;
}

// ---
// fails: block = 64, n = 16
__global__ void k(int* out, int n) {
  int t = threadIdx.x;
  do
    __syncthreads(); // expect: barrier-divergence "go around it"
  while ((t += 40) < 70);
  out[threadIdx.x] = n;
}

// ---
// fails: block = 64, n = 16
__global__ void k(int* out, int n) {
  int t = threadIdx.x;
  switch (t / 32) {
  case 1:
    __syncthreads(); // expect: barrier-divergence "go around it"
  }
  out[threadIdx.x] = n;
}

// ---
// fails: block = 64, n = 16
__global__ void k(int* out, int n) {
  int t = threadIdx.x;
  [&] {
    if (t < n)
      __syncthreads(); // expect: barrier-divergence "go around it"
  }();
  out[threadIdx.x] = n;
}

// --- Barriers: that need not be one instruction may be met later
// passes: block = 64, n = 16
__global__ void k(int* out, int n) {
  if (threadIdx.x < 32)
    __barrier_sync(0);
  out[threadIdx.x] = 1;
  if (threadIdx.x >= 32)
    __barrier_sync(0);
  out[threadIdx.x] = 2;
}

// --- Barriers: may be left out by an exit
// passes: block = 64, n = 16
__global__ void k(int* out, int n) {
  if (threadIdx.x < n) {
    __syncthreads();
    out[threadIdx.x] = 1;
  }
}

// ---
// passes: block = 64, n = 16
__global__ void k(int* out, int n) {
  int t = threadIdx.x;
  {
    int a[2] = {};
    if (t >= n) {
      out[t] = a[t & 1];
      return;
    }
    __syncthreads();
  }
  out[t] = 1;
}

// ---
// passes: block = 64, n = 16
__global__ void k(int* out, int n) {
  for (int i = 0, t = threadIdx.x;; ++i) {
    if (i == t % 3) {
      out[t] = i ? n : t;
      return;
    }
    __syncthreads();
  }
}

// --- Barriers: may not be gone around in a helper with many calls
// fails: block = 64, n = 16
__device__ void stage(bool meets) {
  if (meets)
    __syncthreads(); // expect: barrier-divergence "go around it"
}
__global__ void k(int* out, int n) {
  int t = threadIdx.x;
  stage(true);
  stage(t < n);
  out[t] = 1;
}

// ---
// fails: block = 64, n = 16
__device__ void stage(bool meets) {
  if (meets)
    __syncthreads(); // expect: barrier-divergence "go around it"
}
__global__ void k(int* out, int n) {
  int t = threadIdx.x;
  stage(t < n);
  stage(false);
  out[t] = 1;
}

// ---
// fails: block = 64, n = 16
__device__ void stage(bool meets) {
  if (meets)
    __syncthreads(); // expect: barrier-divergence "go around it"
}
__global__ void k(int* out, int n) {
  int t = threadIdx.x;
  for (int i = 0; i < 3; ++i)
    stage(i < 2 || t < n);
  out[t] = 1;
}

// ---
// fails: block = 64, n = 16
__device__ void stage(bool meets) {
  if (meets)
    __syncthreads(); // expect: barrier-divergence "go around it"
}
__global__ void k(int* out, int n) {
  int t = threadIdx.x;
  auto call = &stage;
  call(t < n);
  out[t] = 1;
}

// ---
// passes: block = 64, n = 16
__device__ void stage(bool meets) {
  if (meets)
    __syncthreads();
}
__global__ void k(int* out, int n) {
  int t = threadIdx.x;
  stage(false);
  if (t >= n)
    return;
  stage(true);
  out[t] = 1;
}

// ---
// passes: block = 64, n = 16
__device__ void stage(bool meets) {
  if (meets)
    __syncthreads();
}
__global__ void k(int* out, int n) {
  int t = threadIdx.x;
  for (int i = 0; i < 4; ++i) {
    stage(i % 2);
    if (t == i)
      return;
  }
  out[t] = 1;
}

// ---
// passes: block = 64, n = 16
__device__ void stage(bool meets) {
  if (meets)
    __syncthreads();
}
__global__ void k(int* out, int n) {
  int t = threadIdx.x;
  for (int i = 0; i < t; ++i)
    stage(false);
  stage(true);
  out[t] = 1;
}

// --- Barriers: may not be gone around by a return from a helper
// fails: block = 64, n = 40
// passes: block = 64, n = 64
__device__ int stage(int n) {
  if (threadIdx.x >= n)
    return 0;
  __syncthreads(); // expect: barrier-divergence "go around it"
  return 1;
}
__global__ void k(int* out, int n) { out[threadIdx.x] = stage(n); }

// --- Barriers: are not gone around where that return ends the kernel
// passes: block = 64, n = 40
__device__ void body(int* out, int n) {
  if (threadIdx.x >= n)
    return;
  __syncthreads();
  out[threadIdx.x] = 1;
}
__global__ void k(int* out, int n) { body(out, n); }
