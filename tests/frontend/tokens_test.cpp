#include "frontend/tokens.h"

namespace cureduce {
namespace {

using testing::ElementsAre;

std::vector<std::string_view> spellings(std::string_view text) {
  std::vector<std::string_view> found;
  for (const Range token : tokensOf(text))
    found.push_back(text.substr(token.begin, token.size()));
  return found;
}

TEST(Tokens, LeaveOutComments) {
  EXPECT_THAT(spellings("a/* b */>>=1'000u; // c"), ElementsAre("a", ">>=", "1'000u", ";"));
}

TEST(Tokens, IncludeDirectivesAndWholeLiterals) {
  EXPECT_THAT(spellings("#pragma unroll\nR\"(a b)\""),
              ElementsAre("#", "pragma", "unroll", "R\"(a b)\""));
}

TEST(Tokens, StayInsideBrokenText) {
  EXPECT_THAT(spellings(""), ElementsAre());
  EXPECT_THAT(spellings("a \"b"), ElementsAre("a", "\"b"));
  EXPECT_THAT(spellings("a /* b"), ElementsAre("a"));
}

} // namespace
} // namespace cureduce
