// nvcc's __nv_atomic functions. Clang's builtins have no scopes, so these are all relaxed, and the
// reference gives each call its order and its scope (oracle/reference/atomics.cpp).
#pragma once
#pragma clang system_header

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};

enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#define __CUREDUCE_ORDER int order, int scope = __NV_THREAD_SCOPE_SYSTEM
#define __CUREDUCE_VALUE typename __cureduce::Same<T>::Type

__CUREDUCE_INLINE void __nv_atomic_thread_fence(__CUREDUCE_ORDER) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

#define __CUREDUCE_ATOMIC(Result, name, call, ...)                                                 \
  template <class T>                                                                               \
  __CUREDUCE_INLINE Result __nv_atomic_##name(__VA_ARGS__, __CUREDUCE_ORDER) {                     \
    return static_cast<Result>(call);                                                              \
  }
#define __CUREDUCE_UPDATE(name)                                                                    \
  __CUREDUCE_ATOMIC(T, fetch_##name, __atomic_fetch_##name(at, value, 0), T* at,                   \
                    __CUREDUCE_VALUE value)                                                        \
  __CUREDUCE_ATOMIC(void, name, __atomic_fetch_##name(at, value, 0), T* at, __CUREDUCE_VALUE value)

__CUREDUCE_UPDATE(add)
__CUREDUCE_UPDATE(sub)
__CUREDUCE_UPDATE(and)
__CUREDUCE_UPDATE(or)
__CUREDUCE_UPDATE(xor)
__CUREDUCE_UPDATE(min)
__CUREDUCE_UPDATE(max)
__CUREDUCE_ATOMIC(T, load_n, __atomic_load_n(at, 0), const T* at)
__CUREDUCE_ATOMIC(void, load, __atomic_load(at, result, 0), const T* at, T* result)
__CUREDUCE_ATOMIC(void, store_n, __atomic_store_n(at, value, 0), T* at, __CUREDUCE_VALUE value)
__CUREDUCE_ATOMIC(void, store, __atomic_store(at, value, 0), T* at, T* value)
__CUREDUCE_ATOMIC(T, exchange_n, __atomic_exchange_n(at, value, 0), T* at, __CUREDUCE_VALUE value)
__CUREDUCE_ATOMIC(void, exchange, __atomic_exchange(at, value, old, 0), T* at, T* value, T* old)
// These two have the order of a success before that of a failure.
__CUREDUCE_ATOMIC(bool, compare_exchange,
                  __atomic_compare_exchange(at, expected, desired, false, 0, 0), T* at, T* expected,
                  T* desired, bool, int)
__CUREDUCE_ATOMIC(bool, compare_exchange_n,
                  __atomic_compare_exchange_n(at, expected, desired, false, 0, 0), T* at,
                  T* expected, __CUREDUCE_VALUE desired, bool, int)

#undef __CUREDUCE_UPDATE
#undef __CUREDUCE_ATOMIC
#undef __CUREDUCE_VALUE
#undef __CUREDUCE_ORDER
