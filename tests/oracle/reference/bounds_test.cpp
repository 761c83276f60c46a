#include "kernel/values/binding.h"
#include "oracle/reference/reference.h"
#include "tests/frontend/support.h"
#include "tests/oracle/reference/support.h"

#include <gmock/gmock.h>

namespace cureduce {
namespace {

using emulator::Bound;
using emulator::FloatFormat;
using emulator::FloatFreedom;

/// A kernel `k(TYPE* out, const float* x)`, with 1,024 random `x` between -2 and 2.
class FloatKernel {
public:
  FloatKernel(const std::string& body, const std::string& type = "float",
              const std::string& prelude = "", std::uint32_t threads = 32)
      : case_(caseOf(fmt::format("{}\n__global__ void k({}* out, const float* x) {{\n"
                                 "int t = threadIdx.x; float v = x[t], w = x[t + 32];\n{}\n}}",
                                 prelude, type, body))),
        reference_(sharedFrontend(), case_) {
    case_.launch.block.x = threads;
    case_.arguments = {{"out", Value{Elements{.count = 2048}}},
                       {"x", Value{Elements{.count = 1024}}}};
    inputs_ = cureduce::bind(case_, reference_.signature());
    std::mt19937 random(1);
    std::vector<float> numbers(1024);
    for (float& number : numbers)
      number = static_cast<float>(random() % 4'000'001) / 1e6F - 2;
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(numbers.data());
    inputs_.buffers[1].content = Blob(Bytes(bytes, bytes + 4096));
  }

  emulator::Outcome run(const emulator::Options& options = {
                            .floats = FloatFreedom::Contraction}) const {
    emulator::Outcome outcome = reference_.run(inputs_, options);
    EXPECT_EQ(outcome.execution.end, End::Finished) << outcome.execution.detail;
    EXPECT_EQ(textOf(outcome.findings), "");
    return outcome;
  }

private:
  Case case_;
  Reference reference_;
  Inputs inputs_;
};

std::uint64_t bitsAt(const emulator::Outcome& outcome, std::uint64_t offset, unsigned size) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &outcome.execution.buffers[0].bytes()[offset], size);
  return bits;
}

/// The offsets of the marked bytes that have no bound.
std::vector<std::size_t> openBytesOf(const emulator::Outcome& outcome) {
  std::vector<std::size_t> open;
  for (const auto [offset, marks] : llvm::enumerate(outcome.marks[0].bytes()))
    if (marks != 0 && boundAt(outcome.bounds[0], offset) == nullptr)
      open.push_back(offset);
  return open;
}

double medianBoundOf(const emulator::Outcome& outcome) {
  std::vector<double> ratios;
  for (const Bound& bound : outcome.bounds[0]) {
    const auto value = [&](std::uint64_t bits) { return valueOf(bound.format, bits); };
    if (const double width = value(bound.high) - value(bound.low); width > 0)
      ratios.push_back(width / 2 / std::abs(value(bitsAt(outcome, bound.offset, bound.size()))));
  }
  std::ranges::sort(ratios);
  return ratios.empty() ? 0 : ratios[ratios.size() / 2];
}

/// Every perturbed run must lie within the bounds, and keep the exact bytes. Some must differ.
void expectSound(const FloatKernel& kernel, FloatFreedom floats, const emulator::Outcome& plain) {
  const Bytes expected = plain.execution.buffers[0].copy();
  bool differs = false;
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    const emulator::Outcome other = kernel.run(
        {.check = seed == 1, .floats = floats, .alternative = seed > 4, .perturbation = seed});
    for (const Bound& bound : plain.bounds[0])
      ASSERT_TRUE(bound.holds(bitsAt(other, bound.offset, bound.size())))
          << "at byte " << bound.offset << " with seed " << seed;
    for (const auto [offset, byte] : llvm::enumerate(other.execution.buffers[0].bytes()))
      if (byte != expected[offset]) {
        differs = true;
        ASSERT_TRUE(!plain.marks[0].empty() && plain.marks[0].bytes()[offset] != 0)
            << "byte " << offset;
      }
  }
  EXPECT_TRUE(differs);
}

struct BoundedKernel {
  std::string name;
  std::string body;
  /// Above the median of its bounds, relative to the results.
  double limit = 1e-4;
  std::string type = "float";
  std::string prelude;
};

const std::string halves = "#include <cuda_fp16.h>\n#include <cuda_bf16.h>";

const BoundedKernel boundedKernels[] = {
    {"Gemm", "float s = 0; for (int i = 0; i < 128; ++i) s += x[i] * x[t * 7 + i]; out[t] = s;"},
    {"Softmax", R"(float s = v * w + v, m = s;
       for (int d = 16; d; d /= 2) { float o = __shfl_xor_sync(~0u, m, d); m = o > m ? o : m; }
       float e = expf(s - m), sum = e;
       for (int d = 16; d; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
       out[t] = e / sum;)"},
    {"MaximumOfTiesInSharedMemory", R"(__shared__ float s[32]; s[t] = expf(x[t % 2]);
       for (int d = 16; d; d /= 2) { __syncthreads(); if (t < d) if (s[t + d] > s[t]) s[t] = s[t + d]; }
       __syncthreads(); out[t] = s[0];)"},
    {"LayerNorm", R"(float mean = 0, var = 0;
       for (int i = 0; i < 32; ++i) mean += x[i] / 32;
       for (int i = 0; i < 32; ++i) var += (x[i] - mean) * (x[i] - mean);
       out[t] = (v - mean) * rsqrtf(var / 32 + 1e-5f) * w + 1;)"},
    {"Gelu", "out[t] = 0.5f * v * (1 + tanhf(0.79788f * (v + 0.044715f * v * v * v)));"
             "out[t + 32] = 0.5f * w * (1 + erff(w * 0.7071f));"},
    {"UndecidedRelus", R"(float p = v * w, z = v * w - p, y = z;
       if (y < 0) y = 0;
       out[t] = 1 + y + (z > 0 ? z : 0.1f * z) + fmaxf(z, 0) + (z < 0 ? 1e-6f : 0.f);)"},
    {"Intrinsics", "out[t] = __expf(v) + __sinf(v) * __cosf(w) + __logf(3 + w) + __powf(3 + v, w) +"
                   "__fdividef(v, 3 + w) + __tanf(v / 2) + __exp10f(w) + __log2f(3 + v);"},
    {"Library", R"(float a = v * 0.2f + 0.5f, b = w * w + 1, s, c; sincosf(b, &s, &c);
       float all[] = {sinf(a), cosf(a), tanf(a), s, c, asinf(a), acosf(a), atan2f(v * w + a, b),
                      logf(b), log1pf(a), expm1f(a), powf(b, a), cbrtf(a), hypotf(a, b), coshf(a),
                      erfcf(a), normcdff(a), sqrtf(b), fmodf(b, 0.7f), ldexpf(a, 3), erfinvf(v * 0.25f),
                      lgammaf(v + 3), j0f(v), copysignf(a, w), fabsf(v * w + a)};
       for (int i = 0; i < 25; ++i) out[i * 32 + t] = all[i];)"},
    {"DoublesThroughShuffles",
     "double d = exp((double)v) * w + sin((double)w);"
     "out[t] = __shfl_xor_sync(~0u, d, 1) / 3;",
     1e-13, "double"},
    {"CopiesOfBytesAndStructs", R"(struct Pair { float f; int i; } p = {expf(v), t}, q = p;
       float2 two = make_float2(q.f, sinf(w)), copy; memcpy(&copy, &two, 8);
       for (int i = 0; i < 8; ++i) out[q.i * 8 + i] = ((unsigned char*)&copy)[i];)",
     1e-4, "unsigned char"},
    {"PackedHalves", R"(__half2 a = __floats2half2_rn(v, w), b = __floats2half2_rn(w, 3.3f);
       __half2 c = __shfl_xor_sync(~0u, a * b + a, 1);
       out[t] = __lowhigh2highlow(__hmax2(c, b) * __half2half2(__low2half(c)));)",
     1e-2, "__half2", halves},
    {"Bfloat16ByShifts",
     R"(unsigned short h = __float_as_uint(__sinf(v) * 100 - sinf(v) * 99) >> 16;
       out[t] = __uint_as_float((unsigned)h << 16) * w + 1;)",
     2e-2},
    {"TensorCores", R"(__shared__ alignas(32) half a[256];
       for (int i = t; i < 256; i += 32) a[i] = __float2half(x[i] * x[i + 1] + 1);
       __syncthreads();
       fragment<matrix_a, 16, 16, 16, half, row_major> fa; load_matrix_sync(fa, a, 16);
       fragment<matrix_b, 16, 16, 16, half, col_major> fb; load_matrix_sync(fb, a, 16);
       fragment<accumulator, 16, 16, 16, float> fc; fill_fragment(fc, 0.f);
       mma_sync(fc, fa, fb, fc); mma_sync(fc, fa, fb, fc);
       store_matrix_sync(out, fc, 16, mem_row_major);)",
     1e-4, "float", "#include <mma.h>\nusing namespace nvcuda::wmma;"},
    {"Atomics", R"(for (int i = t; i < 1024; i += 32) atomicAdd(out + i % 4, x[i] * x[i] + 0.1f);
       atomicMax((int*)out + 4, __float_as_int(expf(v)));)"},
};

class BoundsOf : public testing::TestWithParam<BoundedKernel> {};

TEST_P(BoundsOf, AreTightAndHoldEveryPerturbedRun) {
  const BoundedKernel& row = GetParam();
  const FloatKernel kernel(row.body, row.type, row.prelude);
  for (const FloatFreedom floats : {FloatFreedom::Contraction, FloatFreedom::FastMath}) {
    SCOPED_TRACE(floats == FloatFreedom::FastMath ? "with fast math" : "without fast math");
    const emulator::Outcome plain = kernel.run({.floats = floats});
    EXPECT_THAT(openBytesOf(plain), testing::IsEmpty());
    EXPECT_EQ(plain.decisionMarks, 0);
    EXPECT_LT(medianBoundOf(plain), row.limit);
    expectSound(kernel, floats, plain);
  }
}

INSTANTIATE_TEST_SUITE_P(Kernels, BoundsOf, testing::ValuesIn(boundedKernels),
                         [](const auto& info) { return info.param.name; });

TEST(Bounds, HoldTheFusedAndTheUnfusedSum) {
  const emulator::Outcome outcome =
      FloatKernel("float a = x[64 + t], b = x[96 + t]; out[t] = v * w - a * b;"
                  "out[32 + t] = fmaf(v, w, -(a * b)); out[64 + t] = fmaf(-a, b, v * w);")
          .run();
  ASSERT_GT(outcome.bounds[0].size(), 24);
  for (const Bound& bound : outcome.bounds[0])
    for (const unsigned fused : {128, 256})
      EXPECT_TRUE(bound.holds(bitsAt(outcome, bound.offset + fused, 4)));
}

TEST(Bounds, LeaveExactWhatEveryLegalResultDecidesAlike) {
  for (const std::string body :
       {"if (__expf(v) > 1e30f) out[t] = 1;", "out[t] = (int)(expf(v * 0) + 0.5f);",
        "out[t] = isnan(sinf(v)) + isinf(exp((double)v)) + signbit(expf(v));",
        "out[t] = fminf(expf(v), -1);", "out[t] = floorf(cosf(v / 4) + 0.5f);",
        "out[t] = t * 0.5f + 1;",
        "int q; out[t] = fmodf(v, w) + remainderf(v, w) + remquof(v, w, &q) + ldexpf(v, q);",
        "int q; out[t] = __frsqrt_rn(v + 3) + roundf(v) + frexpf(v, &q) + nextafterf(v, w);",
        "out[t] = logbf(v);",
        "out[t] = fmod((double)v, 0.3) + ldexp((double)v, 3) + round((double)w);",
        "atomicAdd(out, 0.25f * t);"}) {
    const emulator::Outcome outcome = FloatKernel(body).run();
    EXPECT_TRUE(outcome.marks[0].empty()) << body;
    EXPECT_EQ(outcome.decisionMarks, 0) << body;
  }
}

TEST(Bounds, AreAbsentWhereNoneIsKnown) {
  for (const std::string body :
       {"out[t] = jnf(3, v);", "out[t] = __sinf(v + 1000);", "out[t] = 1 / (expf(v) - expf(v));",
        "out[t] = sqrtf(expf(v) - expf(v));", "out[t] = (int)expf(v * 0);",
        "out[t] = __float_as_int(expf(v)) + 1;", "if (sinf(v) == sinf(v)) out[t] = t;",
        "out[t] = tanf(asinf(1));"}) {
    const emulator::Outcome outcome = FloatKernel(body).run();
    EXPECT_THAT(openBytesOf(outcome), testing::Contains(0)) << body;
  }
}

TEST(Bounds, HoldZeroForWhatFastMathMayFlush) {
  const FloatKernel kernel("float tiny = (v + 3) * 1e-40f; out[t] = tiny > 0 ? tiny : 0;");
  EXPECT_THAT(kernel.run().marks[0], testing::IsEmpty());
  const emulator::Outcome fast = kernel.run({.floats = FloatFreedom::FastMath});
  ASSERT_EQ(fast.bounds[0].size(), 32);
  EXPECT_TRUE(fast.bounds[0][0].holds(0));
  EXPECT_FALSE(fast.bounds[0][0].holds(std::bit_cast<std::uint32_t>(1e-38F)));
}

TEST(Bounds, KeepTheFormatOfAnExactFloatInAShort) {
  const emulator::Outcome outcome =
      FloatKernel("out[t] = __bfloat16_as_ushort(__float2bfloat16(v));", "unsigned short", halves)
          .run();
  EXPECT_TRUE(outcome.marks[0].empty());
  ASSERT_EQ(outcome.bounds[0].size(), 32);
  EXPECT_EQ(outcome.bounds[0][1].format, FloatFormat::BF16);
  EXPECT_EQ(outcome.bounds[0][1].offset, 2);
}

TEST(Bounds, GivePrintedFloatsTheirRange) {
  const emulator::Outcome outcome =
      FloatKernel(R"(printf("%.2f", expf(v * 0 + 1));)", "float", "", 1).run();
  EXPECT_THAT(outcome.printing.calls.at(0).markedValues.at(0).range,
              testing::Optional(std::pair(2.72, 2.72)));
}

} // namespace
} // namespace cureduce
