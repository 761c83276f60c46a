// Runs loops over lanes with AVX-512 where the processor has it. The rest of the build asks only
// for AVX2.
#pragma once

namespace cureduce::emulator {
namespace vectors {

template <auto Function, class... Arguments>
[[gnu::target("avx512f,avx512bw,avx512cd,avx512dq,avx512vl"), clang::min_vector_width(512)]] auto
withAvx512(Arguments... arguments) {
  [[clang::always_inline]] return Function(arguments...);
}

inline const bool hasAvx512 = (__builtin_cpu_init(), __builtin_cpu_supports("x86-64-v4"));

} // namespace vectors

/// `Function` is compiled twice, with all that is inlined into it.
template <auto Function, class... Arguments>
auto withWidestVectors(Arguments... arguments) {
  return vectors::hasAvx512 ? vectors::withAvx512<Function>(arguments...) : Function(arguments...);
}

} // namespace cureduce::emulator
