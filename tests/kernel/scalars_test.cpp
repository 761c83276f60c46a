#include "kernel/values/scalars.h"
#include "tests/helpers/case_folder.h"

namespace cureduce::test {
namespace {

using testing::ElementsAre;

std::vector<Scalar> scalarsIn(const std::string& spelling) {
  Signature signature = signatureOf({});
  const TypeId type = typeOf(signature, spelling);
  return scalarsOf(signature.types, type);
}

Scalar scalar(const std::string& spelling) { return scalarsIn(spelling).front(); }

std::vector<std::string> layoutOf(const std::string& spelling) {
  std::vector<std::string> layout;
  for (const Scalar& each : scalarsIn(spelling))
    layout.push_back(fmt::format("{} {}+{}", each.path, each.offset, each.size));
  return layout;
}

TEST(Scalars, AreListedWithTheirPathsAndWithoutPadding) {
  EXPECT_THAT(layoutOf("Params"),
              ElementsAre(".gain 0+4", ".rows 8+8", ".taps[0] 16+4", ".taps[1] 20+4"));
  EXPECT_THAT(layoutOf("Padded[2]"),
              ElementsAre("[0].tag 0+1", "[0].value 4+4", "[1].tag 8+1", "[1].value 12+4"));
}

TEST(Scalars, OfAUnionAreThoseOfItsFirstLargestMember) {
  EXPECT_THAT(layoutOf("Word"), ElementsAre(".real 0+4"));
}

TEST(Scalars, BitFieldsLeaveTheirNeighboursAlone) {
  const Scalar middle = scalarsIn("Flags")[1];
  Bytes bytes{0xff, 0xff, 0, 0};
  store(middle, bitsOf(middle, Integer{-62}), bytes);
  EXPECT_THAT(bytes, ElementsAre(0x17, 0xfe, 0, 0));
  EXPECT_EQ(textOf(middle, load(middle, bytes)), "-62");
}

TEST(Scalars, BytesPastTheEndReadAsZero) { EXPECT_EQ(load(scalar("int"), Bytes{1, 2}), 0x201U); }

TEST(Scalars, PrintAsTheShortestTextOfTheirOwnType) {
  EXPECT_EQ(textOf(scalar("float"), 0x3dcccccd), "0.1");
  EXPECT_EQ(textOf(scalar("half"), 0x2e66), "0.1");
  EXPECT_EQ(textOf(scalar("half"), 0x7bff), "65504");
  EXPECT_EQ(textOf(scalar("bfloat16"), 0xc049), "-3.14");
  EXPECT_EQ(textOf(scalar("float"), 0x80000000), "-0");
  EXPECT_EQ(textOf(scalar("float"), 0x7fffffff), "nan");
  EXPECT_EQ(textOf(scalar("uint64"), UINT64_MAX), "18446744073709551615");
  EXPECT_EQ(textOf(scalar("int8"), 0x80), "-128");
}

TEST(Scalars, Every16BitFloatSurvivesTheWayThroughADouble) {
  for (const Scalar& each : {scalar("half"), scalar("bfloat16")})
    for (Bits bits = 0; bits <= 0xffff; ++bits)
      ASSERT_EQ(bitsOf(each, doubleOf(each, bits)), bits);
}

TEST(Scalars, FloatsRoundToNearestEvenAndIntegersWrap) {
  EXPECT_EQ(bitsOf(scalar("half"), 2049.0), 0x6800U);
  EXPECT_EQ(bitsOf(scalar("half"), 2051.0), 0x6802U);
  EXPECT_EQ(bitsOf(scalar("uint8"), Integer{-1}), 0xffU);
  EXPECT_EQ(bitsOf(scalar("bool"), Integer{256}), 1U);
}

} // namespace
} // namespace cureduce::test
