// What nvcc has built in, and Clang's wrapper lacks.
#pragma once
#pragma clang system_header

#define __CUREDUCE_INLINE __device__ __forceinline__

namespace __cureduce {
/// Keeps an argument out of template deduction, so that it converts as it would for an overload.
template <class T>
struct Same {
  using Type = T;
};
} // namespace __cureduce

// One launch cannot tell managed memory from the device's own.
#undef __managed__
#define __managed__ __device__

// The attribute behind `__nv_pure__`, which Clang would ignore.
#define nv_pure pure

// A cache hint does not change what a load or a store means.
#define __CUREDUCE_LOAD(name)                                                                      \
  template <class T>                                                                               \
  __CUREDUCE_INLINE T name(const T* address) {                                                     \
    return *address;                                                                               \
  }
#define __CUREDUCE_STORE(name)                                                                     \
  template <class T>                                                                               \
  __CUREDUCE_INLINE void name(T* address, typename __cureduce::Same<T>::Type value) {              \
    *address = value;                                                                              \
  }
__CUREDUCE_LOAD(__ldca)
__CUREDUCE_LOAD(__ldcg)
__CUREDUCE_LOAD(__ldcs)
__CUREDUCE_LOAD(__ldcv)
__CUREDUCE_LOAD(__ldlu)
__CUREDUCE_STORE(__stcg)
__CUREDUCE_STORE(__stcs)
__CUREDUCE_STORE(__stwb)
__CUREDUCE_STORE(__stwt)
#undef __CUREDUCE_LOAD
#undef __CUREDUCE_STORE

__CUREDUCE_INLINE float __tanhf(float x) {
  asm("tanh.approx.f32 %0, %0;" : "+f"(x));
  return x;
}

// Clang's wrapper declares these two, and defines neither.
static __CUREDUCE_INLINE double nan(const char*) { return __builtin_nan(""); }
static __CUREDUCE_INLINE float nanf(const char*) { return __builtin_nanf(""); }

static __CUREDUCE_INLINE int __signbit(double x) { return __signbitd(x); }

// Clang's own make zero and NaN infinite where the count exceeds an int. The attribute wins the
// overload resolution against them.
#define __CUREDUCE_SCALE(Float, name)                                                              \
  static __CUREDUCE_INLINE Float name(Float x, long n) __attribute__((enable_if(true, ""))) {      \
    return scalbn(x, n > INT_MAX ? INT_MAX : n < INT_MIN ? INT_MIN : int(n));                      \
  }
__CUREDUCE_SCALE(double, scalbln)
__CUREDUCE_SCALE(float, scalbln)
__CUREDUCE_SCALE(float, scalblnf)
#undef __CUREDUCE_SCALE

#if __CUDA_ARCH__ >= 900
// Atomics on any type of 16 bytes. `scope` is PTX's.
#define __CUREDUCE_WIDE(suffix, scope)                                                             \
  template <class T, class = typename __cureduce::Same<char[sizeof(T) == 16 ? 1 : -1]>::Type>      \
  __CUREDUCE_INLINE T atomicCAS##suffix(T* at, T compared, T value) {                              \
    const auto a = __builtin_bit_cast(ulonglong2, compared);                                       \
    auto b = __builtin_bit_cast(ulonglong2, value);                                                \
    asm volatile("{ .reg .b128 a, b; mov.b128 a, {%3, %4}; mov.b128 b, {%0, %1};"                  \
                 "atom." scope ".cas.b128 b, [%2], a, b; mov.b128 {%0, %1}, b; }"                  \
                 : "+l"(b.x), "+l"(b.y) : "l"(at), "l"(a.x), "l"(a.y) : "memory");                 \
    return __builtin_bit_cast(T, b);                                                               \
  }                                                                                                \
  template <class T, class = typename __cureduce::Same<char[sizeof(T) == 16 ? 1 : -1]>::Type>      \
  __CUREDUCE_INLINE T atomicExch##suffix(T* at, T value) {                                         \
    auto b = __builtin_bit_cast(ulonglong2, value);                                                \
    asm volatile("{ .reg .b128 b; mov.b128 b, {%0, %1};"                                           \
                 "atom." scope ".exch.b128 b, [%2], b; mov.b128 {%0, %1}, b; }"                    \
                 : "+l"(b.x), "+l"(b.y) : "l"(at) : "memory");                                     \
    return __builtin_bit_cast(T, b);                                                               \
  }
__CUREDUCE_WIDE(, "gpu")
__CUREDUCE_WIDE(_block, "cta")
__CUREDUCE_WIDE(_system, "sys")
#undef __CUREDUCE_WIDE
#endif

#if __CUDA_ARCH__ >= 1000
// Two floats at once, each rounded as it would be alone.
#define __CUREDUCE_PAIRS(mode)                                                                     \
  static __CUREDUCE_INLINE float2 __fadd2_##mode(float2 a, float2 b) {                             \
    return {__fadd_##mode(a.x, b.x), __fadd_##mode(a.y, b.y)};                                     \
  }                                                                                                \
  static __CUREDUCE_INLINE float2 __fmul2_##mode(float2 a, float2 b) {                             \
    return {__fmul_##mode(a.x, b.x), __fmul_##mode(a.y, b.y)};                                     \
  }                                                                                                \
  static __CUREDUCE_INLINE float2 __ffma2_##mode(float2 a, float2 b, float2 c) {                   \
    return {__fmaf_##mode(a.x, b.x, c.x), __fmaf_##mode(a.y, b.y, c.y)};                           \
  }
__CUREDUCE_PAIRS(rn)
__CUREDUCE_PAIRS(rz)
__CUREDUCE_PAIRS(rd)
__CUREDUCE_PAIRS(ru)
#undef __CUREDUCE_PAIRS
#endif

#include "nv_atomic.h"

#undef __CUREDUCE_INLINE
