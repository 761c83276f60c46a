#include "capture/inject/comparison_plan.h"
#include "capture/inject/divergence_kernel.h"
#include "oracle/emulator/emulator.h"

#include <cmath>
#include <cstring>
#include <gtest/gtest.h>

namespace cureduce::capture {
namespace {

using enum Column::Format;

template <class Plain>
Region regionOf(const std::vector<Plain>& values) {
  const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
  return {.size = bytes.size(), .content = Blob::filled(bytes.size(), [&](auto content) {
                                  std::memcpy(content.data(), bytes.data(), bytes.size());
                                })};
}

template <class Number>
double divergenceOf(Column::Format format, const std::vector<Number>& one,
                    const std::vector<Number>& other, std::uint64_t every = 1) {
  const auto pointerTo = [](std::uint32_t buffer) {
    return Region{.size = sizeof(Address), .relocations = {{0, buffer}}};
  };
  const emulator::Program program({.ptx = divergenceKernel, .kernelSymbol = divergenceKernelName});
  DivergenceSums sums;
  for (int run = 0; run < 2; ++run) {
    const Inputs inputs{
        .launch = {{2}, {1}},
        .types = {{.size = 1}},
        .parameters = {pointerTo(0), pointerTo(1),
                       regionOf<std::uint64_t>({one.size() * sizeof(Number)}),
                       regionOf<std::uint64_t>({every * sizeof(Number)}),
                       regionOf<Column::Format>({format}), pointerTo(2), pointerTo(3)},
        .buffers = {regionOf(one), regionOf(other), regionOf<DivergenceSums>({sums}),
                    regionOf<DivergenceSums>({{}})}};
    const Execution execution = program.run(inputs, {.check = false}).execution;
    EXPECT_EQ(execution.end, End::Finished) << execution.detail;
    std::memcpy(static_cast<void*>(&sums), execution.buffers.at(3).bytes().data(), sizeof sums);
  }
  return sums.largest;
}

TEST(DivergenceKernel, MeasuresAgainstTheValueAndTheUsualValue) {
  // The usual value is 4, between 1 and 16.
  EXPECT_EQ(divergenceOf<float>(F32, {7, 0.5, 7, 7, 16}, {7, 1, 7, 7, 8}), 8.0 / (16 + 4));
  EXPECT_EQ(divergenceOf<double>(F64, {0.5, 16}, {1, 15.5}), 0.5 / (1 + 4));
  EXPECT_EQ(divergenceOf<std::uint16_t>(F16, {0x3c00}, {0x4000}), 1.0 / (2 + 2));
  EXPECT_EQ(divergenceOf<std::uint16_t>(BF16, {0x3f80}, {0x4080}), 3.0 / (4 + 4));
}

TEST(DivergenceKernel, IsInfiniteForIntegersAndForWhatIsNotFinite) {
  EXPECT_EQ(divergenceOf<char>(Byte, {1, 2, 3}, {1, 2, 4}), INFINITY);
  EXPECT_EQ(divergenceOf<float>(F32, {1}, {NAN}), INFINITY);
  EXPECT_EQ(divergenceOf<float>(F32, {INFINITY}, {1}), INFINITY);
}

TEST(DivergenceKernel, IsZeroForTheSameNumbersInItsColumn) {
  EXPECT_EQ(divergenceOf<float>(F32, {0.F, NAN, INFINITY}, {-0.F, -NAN, INFINITY}), 0);
  EXPECT_EQ(divergenceOf<char>(Byte, {1, 2, 3}, {1, 9, 3}, 2), 0);
}

} // namespace
} // namespace cureduce::capture
