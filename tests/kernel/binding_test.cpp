#include "tests/helpers/case_folder.h"

namespace cureduce::test {
namespace {

using testing::ElementsAre;

Inputs bound(const std::string& type, Value value) {
  return bind({.arguments = {{"x", std::move(value)}}}, signatureOf({type + " x"}));
}

std::string refusalOf(const std::string& type, const Value& value) {
  return CaseFolder().refusal([&] { bound(type, value); });
}

TEST(Binding, ANumberFollowsATypeThatAnEditHasChanged) {
  EXPECT_THAT(numbersIn<std::uint8_t>(bound("uint8", {Integer{258}}).parameters[0]),
              ElementsAre(2));
  EXPECT_THAT(numbersIn<int>(bound("int", {-2.5}).parameters[0]), ElementsAre(-2));
  EXPECT_THAT(numbersIn<float>(bound("float", {Integer{3}}).parameters[0]), ElementsAre(3));
}

TEST(Binding, AValueForAMemberThatIsGoneIsIgnored) {
  const Inputs inputs =
      bound("Pair", {Fields{{{"gone", {Elements{4}}}, {"second", {Integer{2}}}}}});
  EXPECT_THAT(numbersIn<int>(inputs.parameters[0]), ElementsAre(0, 2));
  EXPECT_TRUE(inputs.buffers.empty());
}

TEST(Binding, DataIsSharedAndZerosAreNotStored) {
  const Blob data(Bytes(16, 1));
  const Region buffer = bound("int*", {Elements{.count = 1 << 24, .raw = data}}).buffers[0];
  EXPECT_EQ(buffer.size, 64U << 20);
  EXPECT_EQ(buffer.content.bytes().data(), data.bytes().data());
}

TEST(Binding, ACountCutsTheContentShort) {
  EXPECT_THAT(numbersIn<short>(
                  bound("short*", {Elements{.count = 1, .raw = Blob({1, 0, 2, 0})}}).buffers[0]),
              ElementsAre(1));
  EXPECT_THAT(
      numbersIn<short>(bound("short*", {Elements{1, {{Integer{1}}, {Integer{2}}}}}).buffers[0]),
      ElementsAre(1));
}

TEST(Binding, WhatCannotBeBoundIsRefused) {
  EXPECT_EQ(refusalOf("int", {Elements{1}}), "the value of x does not fit its type, int");
  EXPECT_EQ(refusalOf("int*", {Integer{1}}), "the value of x does not fit its type, int*");
  EXPECT_EQ(refusalOf("int*", {Within{"gone"}}), "x points into 'gone', which is no buffer");
  EXPECT_EQ(CaseFolder().refusal([] { bind({}, signatureOf({"int n"})); }),
            "the parameter n has no value");
}

TEST(Value, ComparesFloatsByTheirBits) {
  EXPECT_EQ(Value{std::nan("")}, Value{std::nan("")});
  EXPECT_NE(Value{0.0}, Value{-0.0});
}

} // namespace
} // namespace cureduce::test
