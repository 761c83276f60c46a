// Stands in for the host's C and C++ libraries: the little that NVRTC has built in, and what
// Clang's and the toolkit's own headers ask for. The standard headers themselves are mounted as
// empty files.
#pragma once
#pragma clang system_header

#include <limits.h>
#include <stddef.h>

// A source that uses textures or surfaces never gets this library.
#define __SURFACE_INDIRECT_FUNCTIONS_H__
#define __TEXTURE_INDIRECT_FUNCTIONS_H__

#define __CUREDUCE_BOTH __attribute__((host, device))

typedef long clock_t;

extern "C" void* memcpy(void*, const void*, size_t);

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4

#ifdef NDEBUG
#define assert(...) static_cast<void>(0)
#else
#define assert(...)                                                                                \
  (static_cast<bool>(__VA_ARGS__) ? static_cast<void>(0)                                           \
                                  : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))
#endif

__CUREDUCE_BOTH inline void* operator new(size_t, void* place) noexcept { return place; }
__CUREDUCE_BOTH inline void* operator new[](size_t, void* place) noexcept { return place; }

extern "C" __attribute__((device)) void* malloc(size_t) __attribute__((nothrow));
extern "C" __attribute__((device)) void free(void*) __attribute__((nothrow));
__attribute__((device)) inline void* operator new(size_t size) { return malloc(size); }
__attribute__((device)) inline void* operator new[](size_t size) { return malloc(size); }
__attribute__((device)) inline void operator delete(void* place) noexcept { free(place); }
__attribute__((device)) inline void operator delete[](void* place) noexcept { free(place); }
__attribute__((device)) inline void operator delete(void* place, size_t) noexcept { free(place); }
__attribute__((device)) inline void operator delete[](void* place, size_t) noexcept { free(place); }

namespace std {

using ::ptrdiff_t;
using ::size_t;

template <class T>
struct numeric_limits {
  static constexpr bool is_integer = __is_integral(T);
  static constexpr bool is_specialized = __is_arithmetic(T);
};

template <class T>
__CUREDUCE_BOTH constexpr __remove_reference_t(T)&& move(T&& value) noexcept {
  return static_cast<__remove_reference_t(T)&&>(value);
}

template <class T>
__CUREDUCE_BOTH constexpr T&& forward(__remove_reference_t(T)& value) noexcept {
  return static_cast<T&&>(value);
}

template <class T>
class initializer_list {
  const T* first_ = nullptr;
  size_t size_ = 0;

public:
  __CUREDUCE_BOTH constexpr size_t size() const noexcept { return size_; }
  __CUREDUCE_BOTH constexpr const T* begin() const noexcept { return first_; }
  __CUREDUCE_BOTH constexpr const T* end() const noexcept { return first_ + size_; }
};

} // namespace std

#undef __CUREDUCE_BOTH
