// Generates correct kernels from common parts, each with a twin that lacks one safeguard.
#pragma once

#include <cstdint>
#include <string>

namespace cureduce::planted {

/// What the loss of a safeguard does, as the kernel's construction shows.
enum class Effect { Harmless, Race, Unset, MissingFence };

/// The kernel is `k(const int* in, int* out, int* work)`, and `out` and `work` start as zeros.
inline constexpr unsigned elementsInEachBuffer = 4096;

struct Twins {
  std::string correct;
  std::string faulty;
  unsigned blocks = 1;
  unsigned threads = 1;
  /// Such as "tile: barrier before the read".
  std::string loss;
  Effect effect = Effect::Harmless;
};

Twins generateTwins(std::uint64_t seed);

} // namespace cureduce::planted
