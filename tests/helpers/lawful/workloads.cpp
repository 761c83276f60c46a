#include "tests/helpers/lawful/workloads.h"

namespace cureduce::lawful {
namespace {

constexpr std::string_view helpers = R"(
template <class Join> __device__ float acrossWarp(float value, Join join) {
  for (int gap = 16; gap > 0; gap /= 2) value = join(value, __shfl_xor_sync(~0u, value, gap));
  return value;
}
template <class Join> __device__ float acrossBlock(float value, Join join) {
  __shared__ float ofWarps[2];
  value = acrossWarp(value, join);
  __syncthreads();
  if (threadIdx.x % 32 == 0) ofWarps[threadIdx.x / 32] = value;
  __syncthreads();
  return join(ofWarps[0], ofWarps[1]);
}
struct Sum { __device__ float operator()(float a, float b) const { return a + b; } };
struct Max { __device__ float operator()(float a, float b) const { return fmaxf(a, b); } };
)";

constexpr Workload workloads[] = {
    {"softmax", R"(
__global__ void softmax(const float* x, float* y, int columns) {
  x += blockIdx.x * columns;
  y += blockIdx.x * columns;
  float top = -1e30f, sum = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) top = fmaxf(top, x[i]);
  top = acrossBlock(top, Max());
  for (int i = threadIdx.x; i < columns; i += blockDim.x) sum += expf(x[i] - top);
  sum = acrossBlock(sum, Sum());
  for (int i = threadIdx.x; i < columns; i += blockDim.x) y[i] = expf(x[i] - top) / sum;
})",
     R"(launch = { grid = 2, block = 64 }
args.x = { count = 300, random = { seed = $, min = -4, max = 4 } }
args.y = { count = 300 }
args.columns = 150)"},

    {"layer-norm", R"(
__global__ void normalize(const float* x, const float* gain, const float* bias, float* y, int n) {
  x += blockIdx.x * n;
  float sum = 0, squares = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) sum += x[i];
  const float mean = acrossBlock(sum, Sum()) / n;
  for (int i = threadIdx.x; i < n; i += blockDim.x) squares += (x[i] - mean) * (x[i] - mean);
  const float scale = rsqrtf(acrossBlock(squares, Sum()) / n + 1e-5f);
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    y[blockIdx.x * n + i] = (x[i] - mean) * scale * gain[i] + bias[i];
})",
     R"(launch = { grid = 2, block = 64 }
args.x = { count = 300, random = { seed = $, min = -2, max = 3 } }
args.gain = { count = 150, random = { seed = $, min = 0.5, max = 2 } }
args.bias = { count = 150, random = { seed = $, min = -1, max = 1 } }
args.y = { count = 300 }
args.n = 150)"},

    {"gemm", R"(
__global__ void gemm(const float* a, const float* b, float* c, int n, int depth, float alpha) {
  __shared__ float left[8][8], right[8][8];
  const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 8 + y, column = blockIdx.x * 8 + x;
  float sum = 0;
  for (int start = 0; start < depth; start += 8) {
    left[y][x] = start + x < depth ? a[row * depth + start + x] : 0;
    right[y][x] = start + y < depth ? b[(start + y) * n + column] : 0;
    __syncthreads();
    for (int k = 0; k < 8; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] += alpha * sum;
})",
     R"(launch = { grid = [2, 2], block = [8, 8] }
args.a = { count = 448, random = { seed = $, min = -1, max = 1 } }
args.b = { count = 448, random = { seed = $, min = -1, max = 1 } }
args.c = { count = 256, random = { seed = $, min = -1, max = 1 } }
args.n = 16
args.depth = 28
args.alpha = 0.7)"},

    {"tensor-cores", R"(
__device__ unsigned pairAt(const float* first) {
  unsigned pair;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(first[1]), "f"(first[0]));
  return pair;
}
__global__ void gemmWithGelu(const float* a, const float* b, float* c, int depth) {
  const int row = threadIdx.x / 4, pair = threadIdx.x % 4 * 2;
  float d[4] = {};
  for (int k = pair; k < depth; k += 8)
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6},"
        " {%0, %1, %2, %3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(pairAt(a + row * depth + k)), "r"(pairAt(a + (row + 8) * depth + k)),
          "r"(pairAt(b + (blockIdx.x * 8 + row) * depth + k)));
  for (int i = 0; i < 4; ++i)
    c[blockIdx.x * 128 + (row + i / 2 * 8) * 8 + pair + i % 2] =
        0.5f * d[i] * (1 + tanhf(0.79788f * (d[i] + 0.044715f * d[i] * d[i] * d[i])));
})",
     R"(launch = { grid = 2, block = 32 }
args.a = { count = 640, random = { seed = $, min = -0.8, max = 0.8 } }
args.b = { count = 640, random = { seed = $, min = -0.8, max = 0.8 } }
args.c = { count = 256 }
args.depth = 40)"},

    {"attention", R"(
__global__ void attend(const float* q, const float* k, const float* v, float* out, int keys) {
  const int lane = threadIdx.x;
  const float query = q[blockIdx.x * 32 + lane] * rsqrtf(32.f);
  float top = -1e30f, total = 0, sum = 0;
  for (int key = 0; key < keys; ++key) {
    const float score = acrossWarp(query * k[key * 32 + lane], Sum());
    const float newTop = fmaxf(top, score), old = __expf(top - newTop);
    const float weight = __expf(score - newTop);
    total = total * old + weight;
    sum = sum * old + weight * v[key * 32 + lane];
    top = newTop;
  }
  out[blockIdx.x * 32 + lane] = sum / total;
})",
     R"(launch = { grid = 2, block = 32 }
args.q = { count = 64, random = { seed = $, min = -2, max = 2 } }
args.k = { count = 608, random = { seed = $, min = -2, max = 2 } }
args.v = { count = 608, random = { seed = $, min = -1, max = 1 } }
args.out = { count = 64 }
args.keys = 19)"},

    {"recurrent-cell", R"(
__global__ void recur(const float* w, const float* u, const float* x, float* state, int steps) {
  __shared__ float h[16];
  const int unit = threadIdx.x;
  h[unit] = state[blockIdx.x * 16 + unit];
  for (int step = 0; step < steps; ++step) {
    __syncthreads();
    float gate = x[step * 16 + unit], next = 0.1f;
    for (int i = 0; i < 16; ++i) {
      gate += u[unit * 16 + i] * h[i];
      next += w[unit * 16 + i] * h[i];
    }
    gate = 1 / (1 + expf(-gate));
    next = gate * h[unit] + (1 - gate) * tanhf(next);
    __syncthreads();
    h[unit] = next;
  }
  state[blockIdx.x * 16 + unit] = h[unit];
})",
     R"(launch = { grid = 2, block = 16 }
args.w = { count = 256, random = { seed = $, min = -0.6, max = 0.6 } }
args.u = { count = 256, random = { seed = $, min = -0.6, max = 0.6 } }
args.x = { count = 384, random = { seed = $, min = -2, max = 2 } }
args.state = { count = 32, random = { seed = $, min = -1, max = 1 } }
args.steps = 24)"},

    {"scan", R"(
__global__ void scan(const float* in, float* out, int n) {
  __shared__ float ofWarps[4];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  float carry = 0;
  for (int i = threadIdx.x; i - (int)threadIdx.x < n; i += 128) {
    float sum = i < n ? in[i] * in[i] : 0;
    for (int gap = 1; gap < 32; gap *= 2) {
      const float before = __shfl_up_sync(~0u, sum, gap);
      if (lane >= gap) sum += before;
    }
    if (lane == 31) ofWarps[warp] = sum;
    __syncthreads();
    sum += carry;
    for (int other = 0; other < 4; ++other) {
      if (other < warp) sum += ofWarps[other];
      carry += ofWarps[other];
    }
    if (i < n) out[i] = sum;
    __syncthreads();
  }
})",
     R"(launch = { grid = 1, block = 128 }
args.in = { count = 300, random = { seed = $, min = -2, max = 2 } }
args.out = { count = 300 }
args.n = 300)"},

    {"histogram", R"(
__global__ void histogram(const int* keys, const float* x, int* counts, float* masses, int n) {
  __shared__ int own[16];
  if (threadIdx.x < 16) own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    const int bin = min(keys[i] / 60, 15);
    atomicAdd(&own[bin], 1);
    atomicAdd(&masses[bin], sqrtf(x[i]) * 0.25f);
  }
  __syncthreads();
  if (threadIdx.x < 16) atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
})",
     R"(launch = { grid = 2, block = 64 }
args.keys = { count = 400, random = { seed = $, min = 0, max = 1100 } }
args.x = { count = 400, random = { seed = $, min = 1, max = 9 } }
args.counts = { count = 16 }
args.masses = { count = 16 }
args.n = 400)"},

    {"work-queue", R"(
__global__ void work(const unsigned* seeds, int* next, unsigned* lengths, float* scores, int n) {
  for (int i = atomicAdd(next, 1); i < n; i = atomicAdd(next, 1)) {
    unsigned length = 0;
    for (unsigned value = seeds[i]; value > 1 && length < 12; ++length)
      value = value % 2 ? 3 * value + 1 : value / 2;
    lengths[i] = length * 7 + seeds[i] % 5;
    scores[i] = logf(seeds[i] + 0.5f) * length + 1;
  }
})",
     R"(launch = { grid = 2, block = 32 }
args.seeds = { count = 100, random = { seed = $, min = 1, max = 60 } }
args.next = { count = 1 }
args.lengths = { count = 100 }
args.scores = { count = 100 }
args.n = 100)"},

    {"compaction", R"(
__global__ void keep(const int* in, int* kept, int* count, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    if (const int value = in[i]; value % 3 != 0 && value > -40)
      kept[atomicAdd(count, 1)] = abs(value) * 5 + (value >> 2);
})",
     R"(launch = { grid = 2, block = 64 }
args.in = { count = 300, random = { seed = $, min = -100, max = 100 } }
args.kept = { count = 300 }
args.count = { count = 1 }
args.n = 300)",
     "kept"},

    {"last-block", R"(
__global__ void norm(const float* x, float* partial, unsigned* ticket, float* result, int n) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += x[i] * x[i];
  sum = acrossBlock(sum, Sum());
  if (threadIdx.x != 0) return;
  partial[blockIdx.x] = sum;
  __threadfence();
  if (atomicAdd(ticket, 1) != gridDim.x - 1) return;
  __threadfence();
  float total = 0;
  for (int block = 0; block < gridDim.x; ++block) total += partial[block];
  *result = sqrtf(total / n);
})",
     R"(launch = { grid = 3, block = 64 }
args.x = { count = 500, random = { seed = $, min = -3, max = 3 } }
args.partial = { count = 3 }
args.ticket = { count = 1 }
args.result = { count = 1 }
args.n = 500)"},
};

} // namespace

Files Workload::filesFor(std::uint64_t seed, bool fastMath) const {
  std::string text = fmt::format("source = 'kernel.cu'\ncompile.compiler = 'nvrtc'\n"
                                 "compile.flags = [{}]\n",
                                 fastMath ? "'--use_fast_math'" : "");
  seed *= std::ranges::count(settings, '$');
  for (const char character : settings)
    text += character == '$' ? fmt::to_string(seed++) : std::string{character};
  return {{"kernel.cu", fmt::format("{}{}\n", helpers, source)}, {"case.toml", text + "\n"}};
}

std::span<const Workload> allWorkloads() { return workloads; }

} // namespace cureduce::lawful
