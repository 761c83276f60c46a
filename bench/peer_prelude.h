// Lets C-Vise's clang_delta, which refuses .cu files, parse a generated kernel as C++.
#pragma once

#define __global__
#define __device__
#define __shared__ static
#define __noinline__
#define __forceinline__ inline

struct uint3 {
  unsigned x, y, z;
};
extern const uint3 threadIdx, blockIdx, blockDim, gridDim;

template <class A, class B>
auto min(A a, B b) -> decltype(a + b);
template <class A, class B>
auto max(A a, B b) -> decltype(a + b);
int abs(int);
int __mul24(int, int), __mulhi(int, int), __popc(unsigned), __clz(int), __ffs(int);
unsigned __umul24(unsigned, unsigned), __umulhi(unsigned, unsigned), __brev(unsigned);
unsigned __usad(unsigned, unsigned, unsigned), __sad(int, int, unsigned);
unsigned __byte_perm(unsigned, unsigned, unsigned);
unsigned __funnelshift_l(unsigned, unsigned, unsigned);
unsigned __funnelshift_r(unsigned, unsigned, unsigned);
void __syncthreads();
