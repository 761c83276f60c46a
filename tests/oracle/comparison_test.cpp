#include "oracle/evidence/comparison.h"

namespace cureduce {
namespace {

using emulator::Mark;

BufferComparison compareFloats(float expected, float actual, std::uint8_t marks = 0,
                               const Oracle& oracle = {}) {
  const auto blobOf = [](float number) {
    const auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(std::array{1.0F, number});
    return std::vector{Blob(Bytes(bytes.begin(), bytes.end()))};
  };
  const Inputs inputs{.types = {{Type::Kind::Float, "float", 4, 4}}, .buffers = {{"out", 0, 8}}};
  return compare(inputs, oracle, blobOf(expected), {Bytes(8, marks)}, blobOf(actual));
}

bool isEqual(const BufferComparison& comparison) {
  return !comparison.evidence && !comparison.excused;
}

TEST(BufferComparison, NamesTheFirstWrongElement) {
  EXPECT_EQ(describe(compareFloats(2.5, 3.5).evidence.value()), "out[1] is 3.5, not 2.5");
}

TEST(BufferComparison, TellsZerosApartButNotNans) {
  EXPECT_TRUE(compareFloats(0.0F, -0.0F).evidence);
  EXPECT_TRUE(isEqual(compareFloats(std::nanf("1"), -std::nanf("2"))));
}

TEST(BufferComparison, ExcusesMarkedElementsAndIgnoresUndefinedOnes) {
  for (const Mark mark : {Mark::Address, Mark::Order, Mark::Inexact}) {
    EXPECT_FALSE(compareFloats(1, 1e9, mark).evidence);
    EXPECT_EQ(compareFloats(1, 1e9, mark).excused.value().marks, mark);
  }
  EXPECT_TRUE(isEqual(compareFloats(1, 2, Mark::Undefined)));
}

TEST(BufferComparison, CountsInexactElementsOnlyBeyondTheUsersTolerance) {
  const Oracle tolerant{.relativeTolerance = 0.1};
  EXPECT_TRUE(isEqual(compareFloats(100, 105, Mark::Inexact, tolerant)));
  EXPECT_TRUE(compareFloats(100, 120, Mark::Inexact, tolerant).evidence);
  EXPECT_TRUE(compareFloats(INFINITY, 120, 0, tolerant).evidence);
  EXPECT_FALSE(compareFloats(100, 120, Mark::Order, tolerant).evidence);
}

TEST(BufferComparison, LooksOnlyAtTheNamedOutputs) {
  EXPECT_TRUE(isEqual(compareFloats(1, 2, 0, {.outputs = {"other"}})));
}

} // namespace
} // namespace cureduce
