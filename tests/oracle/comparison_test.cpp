#include "kernel/values/pointers.h"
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
  return compare(inputs, oracle, blobOf(expected), {Blob(Bytes(8, marks))}, blobOf(actual));
}

TEST(Comparison, TakesAPointerByItsBufferAndOffset) {
  const Inputs inputs{
      .types = {{Type::Kind::Pointer, "int*", 8, 8}, {Type::Kind::Signed, "int", 4}},
      .buffers = {{"slot", 0, 8},
                  {"pool", 1, 8},
                  {"seen", 1, 4, {}, {}, Variable{"seen", 1}},
                  {"gone", 1, 4, {}, {}, Variable{"gone", 1}}}};
  const auto buffersWith = [](std::uint64_t pointer, std::size_t bytesOfGone) {
    const auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(pointer);
    return std::vector{Blob(Bytes(bytes.begin(), bytes.end())), Blob(Bytes(8)), Blob(Bytes(4)),
                       Blob(Bytes(bytesOfGone, 1))};
  };
  const auto to = [](std::uint32_t buffer, std::uint64_t at) {
    return portablePointerTo({buffer, at});
  };
  constexpr std::uint64_t heap = 0x7f0000001000;
  for (const auto& [expected, actual, marks, evidence] :
       std::vector<std::tuple<std::uint64_t, std::uint64_t, std::uint8_t, std::string>>{
           {to(1, 4), 0, 0, "slot[0] is null, not &pool[1]"},
           {0, to(2, 0), 0, "slot[0] is &seen, not null"},
           {to(1, 8), to(1, 1), 0, "slot[0] is (char*)pool + 1, not &pool[2]"},
           {to(1, 0), heap, 0, "slot[0] is 0x7f0000001000, not &pool[0]"},
           {-1, 0, 0, "slot[0] is null, not 0xffffffffffffffff"},
           {to(1, 8), to(2, 0), 0, ""},
           {to(3, 0), heap, 0, ""},
           {heap, 0, 0, ""},
           {0x100, 0, Mark::Address, ""},
           {0, unknownPointer, 0, ""}}) {
    const BufferComparison comparison = compare(inputs, {}, buffersWith(expected, 4),
                                                {Blob(Bytes(8, marks))}, buffersWith(actual, 0));
    EXPECT_EQ(comparison.evidence ? describe(*comparison.evidence) : "", evidence);
    EXPECT_FALSE(comparison.excused);
  }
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

TEST(BufferComparison, TakesATolerancesExcuseButNotItsEvidence) {
  const Oracle tolerant{.relativeTolerance = 0.1};
  EXPECT_TRUE(isEqual(compareFloats(100, 105, 0, tolerant)));
  EXPECT_TRUE(compareFloats(INFINITY, 120, 0, tolerant).evidence);
  EXPECT_FALSE(compareFloats(100, 120, Mark::Inexact, tolerant).evidence);
}

TEST(BufferComparison, HoldsAFloatToItsBoundsWhateverTheBuffersType) {
  const Inputs inputs{.types = {{Type::Kind::Unsigned, "unsigned", 4, 4}},
                      .buffers = {{"out", 0, 4}}};
  // The upper half is a bf16 of 1, which may be up to 1.015625.
  const std::vector<emulator::Bounds> bounds{{{2, 0x3f80, 0x3f82, emulator::FloatFormat::BF16}}};
  const auto against = [&](const Bytes& actual) {
    return compare(inputs, {}, {Blob({0, 0, 0x80, 0x3f})},
                   {Blob({0, 0, Mark::Inexact, Mark::Inexact})}, {Blob(actual)}, bounds);
  };
  EXPECT_FALSE(against({0, 0, 0x81, 0x3f}).evidence);
  EXPECT_EQ(describe(against({0, 0, 0x81, 0x3f}).excused.value()),
            "out[0] is 1.01, not 1; the largest error is 0.0078 (1 ulp, 0.0078 of the value), "
            "where rounding allows 0.016");
  EXPECT_EQ(against({0, 0, 0x83, 0x3f}).evidence.value().marks, 0);
  EXPECT_EQ(against({0, 0, 0xc0, 0x7f}).evidence.value().actual, "nan");
}

TEST(BufferComparison, LooksOnlyAtTheNamedOutputs) {
  EXPECT_TRUE(isEqual(compareFloats(1, 2, 0, {.outputs = {"other"}})));
}

} // namespace
} // namespace cureduce
