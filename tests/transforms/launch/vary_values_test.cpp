#include "tests/transforms/harness.h"

namespace cureduce::transforms::test {
namespace {

TEST(VaryValues, ChangesNumbersButNoOtherTokenAndIsTheSameEachTime) {
  Example example(inKernel("for (; a < 5u; ++a) *out += b;"));
  example.kernelCase.arguments = {
      {"a", {Integer{0}}}, {"b", {Integer{1}}}, {"out", {Elements{.count = 1}}}};
  const auto withoutDigits = [](std::string text) {
    std::erase_if(text, [](char character) { return std::isdigit(character) != 0; });
    return normalized(text);
  };
  std::set<std::string> sources;
  unsigned withOtherInputs = 0;
  for (const Case& variant : casesAfter("vary-values", example)) {
    EXPECT_NE(variant, example.kernelCase);
    EXPECT_EQ(withoutDigits(variant.source.text), withoutDigits(example.kernelCase.source.text));
    sources.insert(variant.source.text);
    withOtherInputs += variant.arguments != example.kernelCase.arguments ? 1 : 0;
  }
  EXPECT_GT(sources.size(), 3);
  EXPECT_GT(withOtherInputs, 20);
  EXPECT_EQ(editsOf("vary-values", example), editsOf("vary-values", example));
}

} // namespace
} // namespace cureduce::transforms::test
