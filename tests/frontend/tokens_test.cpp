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

TEST(Tokens, ThoseInTheTextOfAnAsmStatementCountHoweverItIsSplit) {
  const std::size_t outside = tokensOf(R"(f("a; b"); asm volatile(: "+r"(a));)").size();
  for (const char* text : {R"("not %0;\n\tneg %0;")", R"("not %0;" "neg %0;")"})
    EXPECT_EQ(
        countedTokensOf(fmt::format(R"(f("a; b"); asm volatile({} : "+r"(a));)", text)).size(),
        outside + 8);
}

} // namespace
} // namespace cureduce
