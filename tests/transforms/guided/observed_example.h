// Examples for the guided transforms, with what the reference really observes of them.
#pragma once

#include "oracle/reference/observe/observe.h"
#include "tests/frontend/support.h"
#include "tests/transforms/harness.h"

#include <gmock/gmock.h>

namespace cureduce::transforms::test {

inline Value number(Integer value) { return {value}; }

/// Holds `first`, `first + 1` and so on.
inline Value counting(Integer first, std::size_t count) {
  Elements elements{.count = count};
  for (std::size_t index = 0; index < count; ++index)
    elements.items.push_back(number(first + index));
  return {elements};
}

struct Scene {
  std::string source;
  /// The element of `out`, a buffer of ints, that the device gets wrong.
  std::uint64_t wrong = 0;
  Launch launch;
};

/// The kernel may have the parameters `a` (3), `b` (5), `in` (100 to 355) and `out` (256 zeros).
inline Example observed(const Scene& scene, const std::optional<WrongElement>& wrong = {}) {
  constexpr std::uint64_t maxSteps = 1'000'000;
  Example example(scene.source);
  example.kernelCase.launch = scene.launch;
  example.kernelCase.arguments = {{"a", number(3)},
                                  {"b", number(5)},
                                  {"in", counting(100, 256)},
                                  {"out", {Elements{.count = 256}}}};
  example.observations = observe(
      sharedFrontend(), example.kernelCase, sharedFrontend().parse(example.kernelCase),
      wrong.value_or(WrongElement{"out", scene.wrong * sizeof(int), sizeof(int)}), maxSteps);
  return example;
}

/// `__global__ void k(PARAMETERS) { BODY }`
constexpr std::string_view inAndOut = "const int* in, int* out";

inline std::string kernel(std::string_view parameters, std::string_view body) {
  return fmt::format("__global__ void k({}) {{\n{}\n}}\n", parameters, body);
}

} // namespace cureduce::transforms::test
