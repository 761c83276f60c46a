// The statements from which correct kernels are put together. In them:
//
//   $a $b $c   are the three exact variables, in some order. Every legal run gives them one value.
//   $v $w      are the two integers that may depend on order, addresses or rounding.
//   $x $y $z   are the three floats.
//   $k         is a number, and $n the statement's own number.
#pragma once

#include <string_view>

namespace cureduce::lawful {

inline constexpr std::string_view prelude = R"(
struct Padded { unsigned char tag; unsigned value; short small; };
struct Packed { unsigned low : 5, high : 9; };
union Word { float real; unsigned bits; };
template <class T> struct View {
  T* data;
  __device__ T& operator[](unsigned index) const { return data[index]; }
};
__device__ void accumulate(unsigned* __restrict__ to, const unsigned* __restrict__ from) {
  *to += *from;
  *to ^= *from >> 7;
}
__device__ __noinline__ Padded split(unsigned word) {
  Padded parts;
  parts.tag = word;
  parts.value = word >> 8;
  parts.small = word & 0xfff;
  return parts;
}
)";

inline constexpr std::string_view exactStatements[] = {
    "$a += $b * $k + ($c >> 3);",
    "$a ^= $b < $c ? $b : $k;",
    "if ($b & 1) $a += $c / ($k | 1u); else $a -= $c % 7u;",
    "for (unsigned i = 0; i < ($b & 3); ++i) $a = $a * 5 + i;",
    "{ unsigned late; if ($b & 2) late = $c; $a *= 3; if ($b & 2) $a += late; }",
    ("{ unsigned part[8]; for (unsigned i = 0; i <= ($b & 7); ++i) part[i] = $c + i;"
     " $a += part[$b & $c & 7]; }"),
    "{ Packed bits; bits.low = $b; bits.high = $c; $a += bits.low * bits.high; }",
    "{ Padded parts = split($b); records[id] = parts; $a += parts.tag + parts.small; }",
    "{ Padded pair[2]; pair[$b & 1].value = $c; Padded copy = pair[$b & 1]; $a += copy.value; }",
    "tile[t] = $b; __syncthreads(); $a += tile[(t + $k % 64) % blockDim.x]; __syncthreads();",
    "tile[t] = $b; __syncwarp(); $a += tile[t ^ 1]; __syncwarp();",
    ("{ __shared__ unsigned some[8]; if (t < 3) some[t] = $b; __syncthreads(); $a += some[$c % 3]; "
     "}"),
    "if (t < 16) spill[t] = $b; __syncthreads(); $a += spill[$c & 15]; __syncthreads();",
    ("{ __shared__ unsigned total; if (t == 0) total = 0; __syncthreads(); atomicAdd(&total, $b);"
     " __syncthreads(); $a += total; }"),
    "$a += __shfl_xor_sync(~0u, $b, $k & 31);",
    "$a ^= __ballot_sync(~0u, $b & 1);",
    "$a += __syncthreads_count($b & 4);",
    "atomicAdd(&counters[$n], $b);",
    "atomicMax(&counters[$n], $b);",
    "{ unsigned cell = $a; accumulate(&cell, words + ($b & 31)); $a = cell; }",
    "$a += View<const unsigned>{words}[$b & 31];",
    "$a += __ldg(words + ($b & 31));",
    "{ View<unsigned> mine{exact + 3 * id}; mine[$b % 3] = $c; $a += mine[$b % 3]; }",
    "$a += words + ($b & 31) - words;",
    "$a += (unsigned long long)(words + t) % 16;",
    "{ Word word; word.real = numbers[t] + 1.5f; $a += word.bits; }",
    "$a += (unsigned)(__fmaf_rn(numbers[t], numbers[t], 1.f) * 100);",
    R"(asm("add.cc.u32 %0, %0, %2; addc.u32 %1, %1, 0;" : "+r"($a), "+r"($b) : "r"($c));)",
    (R"({ unsigned got; asm("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p ld.u32 %0, [%1]; }")"
     R"( : "=r"(got) : "l"(words + t), "r"($b & 1)); if ($b & 1) $a += got; })"),
    (R"(asm("{ .reg .pred p; .reg .b32 r; setp.lt.u32 p, %1, %2; @p sub.u32 r, %2, %1;)"
     R"( selp.b32 %0, r, %0, p; }" : "+r"($a) : "r"($b), "r"($c));)"),
};

inline constexpr std::string_view looseStatements[] = {
    "$v += atomicAdd(&counters[$n], 1);",
    "$v ^= atomicExch(&counters[$n], $a);",
    "slots[$n * threads + atomicAdd(&counters[$n], 1)] = $a;",
    "if (atomicCAS(&counters[$n], 0, id + 1) == 0) slots[$n * threads] = $a;",
    ("{ unsigned seen = 0, guess; do seen = atomicCAS(&counters[$n], guess = seen, seen * 3 + id);"
     " while (seen != guess); }"),
    ("if (t == 0) { while (atomicCAS(&counters[$n], 0, 1) != 0) {} __threadfence();"
     " volatile unsigned* cell = slots + $n * threads; *cell = *cell * 7 + $a; __threadfence();"
     " atomicExch(&counters[$n], 0); }"),
    ("{ __shared__ unsigned next, order[64]; if (t == 0) next = 0; __syncthreads();"
     " order[atomicAdd(&next, 1)] = $a; __syncthreads(); $v += order[t]; }"),
    ("for (unsigned i; (i = atomicAdd(&counters[$n], 1)) < threads;)"
     " slots[$n * threads + i] = words[i] * $k;"),
    "for (unsigned i; (i = atomicAdd(&counters[$n], 1)) < threads;) $v += words[i] & 1023;",
    "for (unsigned i; (i = atomicAdd(&counters[$n], 1)) < threads;) $x += numbers[i] * numbers[i];",
    ("for (;;) { __shared__ unsigned batch; __syncthreads(); if (t == 0) batch ="
     " atomicAdd(&counters[$n], 1); __syncthreads(); if (batch >= threads / 32) break;"
     " if (t < 32) slots[$n * threads + batch * 32 + t] = words[batch] + t; }"),
    ("if (t == 0) { slots[$n * threads + blockIdx.x] = $a; __threadfence();"
     " if (atomicAdd(&counters[$n], 1) == gridDim.x - 1) { __threadfence();"
     " for (unsigned i = 0; i < gridDim.x; ++i) $v += slots[$n * threads + i]; } }"),
    ("if ($a & 2) { unsigned active = __activemask(), first = __ffs(active) - 1, start = 0;"
     " if (t % 32 == first) start = atomicAdd(&counters[$n], __popc(active));"
     " start = __shfl_sync(active, start, first) + __popc(active & ~(~0u << t % 32));"
     " slots[$n * threads + start] = $b; }"),
    ("if (t % 2) { unsigned at = $a % threads; while (atomicCAS(&slots[$n * threads + at], 0, id)"
     " != 0) at = (at + 1) % threads; }"),
    "if ($a & 1) $v += __activemask();",
    "$v += (unsigned)(unsigned long long)words + (unsigned)((unsigned long long)slots >> 32);",
    "$v += (const void*)words < (const void*)numbers;",
    "$v += __float_as_uint($x);",
    "$v += __float2int_rz($x * 1000);",
    "if ($x > $y) $v += $k; else $w ^= $a;",
    "{ float square = __fmul_rn($x, $x); if ($x * $x - square > 0) $v += 1; }",
    "$v += words[__float_as_uint($x) & 31];",
    "for (unsigned i = 0; i < ((__float_as_uint($x) ^ $w) & 3); ++i) $v += i;",
    "if ($w & 1) slots[$n * threads + id] = $a;",
    "slots[$n * threads + (id ^ (__shfl_sync(~0u, $w, 0) & 31))] = $a;",
    "{ unsigned part[4] = {$a, $b, $c, 0}; part[$w & 3] = 5; $v += part[$a & 3]; }",
    "$v += __ballot_sync(~0u, __float_as_uint($x) & 1);",
};

inline constexpr std::string_view floatStatements[] = {
    "$x = $x * $y + $z;",
    "$x = $y * $y - $z * $z;",
    "{ float product = $y * $z; if ($a & 8) $y = product; $x -= product; }",
    "$x = (double)$y * 1.1 * $z - (double)$x / 3;",
    "$x += __expf(fminf($y, 4.f));",
    "$x += __sinf(numbers[t] / 2) * __cosf(numbers[t] / 2);",
    "$x = __logf(fabsf($y) + 2);",
    "$x = __fdividef($y, fabsf($z) + 1);",
    "$x = $y / (fabsf($z) + 1) + sqrtf(fabsf($x));",
    "$x = rsqrtf($y * $y + 1);",
    "$x = tanhf($y) + expf(-fabsf($z));",
    "$x += sinf(1.f) * powf(fabsf($y), 0.3f);",
    "$x += copysignf(1.f, fminf(0.f * $y, -0.f * $y));",
    "{ float nan = sqrtf(-1 - fabsf($y)); $v += __float_as_uint(nan); $x = fmaxf($x, nan); }",
    ("{ float sum = 0, squares = 0; for (int i = 0; i < 8; ++i) { float v = 1000 + numbers[t + i];"
     " sum += v; squares += v * v; } $x = squares / 8 - sum / 8 * (sum / 8); }"),
    "for (int gap = 16; gap > 0; gap /= 2) $x += __shfl_xor_sync(~0u, $x * $y, gap) / 64;",
    "for (int i = 0; i < 30; ++i) $x = tanhf($x * 1.5f - $y * numbers[t + i]);",
    ("{ float v = 0.3f + 0.1f * numbers[t] / 2; for (int i = 0; i < 40; ++i) v = 3.9f * (v - v * "
     "v); $x = v; }"),
    ("{ unsigned* cell = &counters[$n], seen = 0, guess; do seen = atomicCAS(cell, guess = seen,"
     " __float_as_uint(__uint_as_float(seen) + numbers[id])); while (seen != guess); }"),
    "atomicAdd(&sums[$n], $x);",
    "$x = atomicAdd(&sums[$n], $y);",
};

} // namespace cureduce::lawful
