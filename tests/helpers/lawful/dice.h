// Seeded choices that are the same with every standard library.
#pragma once

#include <cstdint>
#include <random>

namespace cureduce::lawful {

class Dice {
public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  unsigned below(std::size_t bound) { return engine_() % bound; }
  bool oneIn(unsigned count) { return below(count) == 0; }
  const auto& pick(const auto& choices) { return choices[below(std::size(choices))]; }

private:
  std::mt19937_64 engine_;
};

} // namespace cureduce::lawful
